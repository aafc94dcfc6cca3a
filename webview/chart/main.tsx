import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ChartForm, ChartNotice, ChartPreview, ChartView, ToChart } from './messages';
import { Notice } from '../shared/basics';
import { isAboutConversation, useConversation } from '../shared/conversation/use-conversation';
import { useHostMessages } from '../shared/host';
import '../shared/page.css';
import './chart.css';
import { Form } from './form';
import { Preview } from './preview';
import { send } from './send';
import { BesidePlan, Interview } from './talk';

function Chart() {
  // A form that comes from the extension is drawn afresh, with the sections that it fills unfolded.
  const [view, setView] = useState<ChartView & { revision: number }>();
  const [preview, setPreview] = useState<ChartPreview>();
  const [notice, setNotice] = useState<ChartNotice>();
  const [busy, setBusy] = useState(false);

  const talking = useConversation();

  useHostMessages((message: ToChart) => {
    if (isAboutConversation(message)) {
      talking.receive(message);
      return;
    }
    setBusy(false);
    setNotice(message.type === 'notice' ? message : undefined);
    if (message.type === 'form') setView((before) => ({ ...message, revision: (before?.revision ?? 0) + 1 }));
    if (message.type === 'preview') setPreview(message.preview);
    else if (message.type === 'form' || Object.keys(message.fields).length > 0) setPreview(undefined);
  });
  useEffect(() => {
    const invalid = document.querySelector<HTMLElement>('.invalid');
    if (!invalid) window.scrollTo(0, 0);
    invalid?.scrollIntoView({ block: 'center' });
    invalid?.querySelector<HTMLElement>('vscode-text-field, vscode-text-area, vscode-checkbox')?.focus();
  }, [preview, notice?.message]);
  if (!view) return null;

  const request = (type: 'preview' | 'chart') => () => {
    setBusy(true);
    setNotice(undefined);
    send({ type });
  };
  const change = (changes: Partial<ChartForm>) => {
    setView((before) => {
      if (!before) return before;
      const form = { ...before.form, ...changes };
      send({ type: 'draft', form });
      return { ...before, form };
    });
    // The notice itself stays, so that the page does not jump under the caret.
    if (notice)
      setNotice({
        ...notice,
        fields: Object.fromEntries(
          Object.entries(notice.fields).map(([name, text]) => [
            name,
            (name.split('.')[0] ?? '') in changes ? '' : text,
          ]),
        ),
      });
  };
  const back = () => {
    setPreview(undefined);
    setNotice(undefined);
    send({ type: 'back' });
  };
  const said = notice && Object.keys(notice.fields).length === 0 && (
    <Notice level={notice.level}>{notice.message}</Notice>
  );
  if (view.talk?.plan === 'none') return <Interview sentence={view.talk.sentence} talking={talking} banner={said} />;
  const banner = (
    <>
      {view.talk && <BesidePlan isOffered={view.talk.plan === 'offered'} talking={talking} />}
      {said}
    </>
  );
  return preview ? (
    <Preview {...preview} banner={banner} busy={busy} onBack={back} onChart={request('chart')} />
  ) : (
    <Form
      key={view.revision}
      form={view.form}
      homes={view.homes}
      errors={notice?.fields ?? {}}
      banner={banner}
      busy={busy}
      onChange={change}
      onPreview={request('preview')}
    />
  );
}

render(<Chart />, document.body);
