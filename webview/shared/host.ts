import { useLayoutEffect } from 'preact/hooks';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  setState(state: unknown): void;
  getState(): object | undefined;
};

export const host = acquireVsCodeApi();

/** Tells the extension that the page is ready, and passes on each of its messages. */
export function useHostMessages(receive: (message: never) => void): void {
  useLayoutEffect(() => {
    const listener = (event: MessageEvent) => {
      // Only the frame that the editor put this page in speaks for the extension.
      if (event.origin === window.origin) receive(event.data as never);
    };
    window.addEventListener('message', listener);
    host.postMessage({ type: 'ready' });
    return () => {
      window.removeEventListener('message', listener);
    };
  }, []);
}
