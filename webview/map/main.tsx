import { render } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Card, MapPicture, ToMap } from './messages';
import { IconButton, Link, Notice } from '../shared/basics';
import { host, useHostMessages } from '../shared/host';
import '../shared/page.css';
import { fitted, revealing, zoomed, type Camera } from './camera';
import { CARD, isBehind, layOut } from './layout';
import './map.css';
import { extentOf, RoutePicture } from './route';
import { placesOf, searchFor } from './search';
import { sending } from './send';
import { Viewport } from './viewport';

interface Saved {
  camera?: Camera;
  isMoved?: boolean;
  showsDecided?: boolean;
  showsDropped?: boolean;
}

function Toggle({ label, on, set }: { label: string; on: boolean; set: (on: boolean) => void }) {
  return (
    <label>
      <input
        type="checkbox"
        checked={on}
        onChange={() => {
          set(!on);
        }}
      />{' '}
      {label}
    </label>
  );
}

function MapPage({ picture, saved }: { picture: MapPicture; saved: Saved }) {
  const [showsDecided, showDecided] = useState(saved.showsDecided ?? true);
  const [showsDropped, showDropped] = useState(saved.showsDropped ?? false);
  const [camera, place] = useState(saved.camera ?? { x: 0, y: 0, scale: 1 });
  // Measuring the frame lays the page out, which is quicker before the cards are in it.
  const [isFramed, setFramed] = useState(false);
  const [isMoved, setMoved] = useState(saved.isMoved ?? false);
  const move: typeof place = (change) => {
    setMoved(true);
    place(change);
  };
  const [search, setSearch] = useState({ text: '', presses: 0 });
  const frame = useRef<HTMLDivElement>(null);
  const size = () => frame.current?.getBoundingClientRect() ?? { width: 0, height: 0 };

  const found = useMemo(() => searchFor(picture, search.text), [picture, search.text]);
  const layout = useMemo(() => {
    const isUnfolded = (card: Card) =>
      card.group === 'decided' ? showsDecided || card.isBuild : showsDropped || !isBehind(card);
    return layOut(
      picture.cards.filter((card) => isUnfolded(card) || found?.has(card.handle)),
      picture,
    );
  }, [picture, showsDecided, showsDropped, found]);
  // Kept apart from the camera, so that panning redraws no card.
  const route = useMemo(
    () => <RoutePicture picture={picture} layout={layout} found={found} />,
    [picture, layout, found],
  );

  const frameRoute = () => {
    place(fitted(extentOf(layout), size()));
  };
  // Until the user has chosen a view, the whole route stays in sight as it grows or the tab narrows.
  useLayoutEffect(() => {
    if (!isMoved) frameRoute();
    setFramed(true);
  }, [layout]);
  useEffect(() => {
    if (!isMoved) window.addEventListener('resize', frameRoute);
    return () => {
      window.removeEventListener('resize', frameRoute);
    };
  }, [layout, isMoved]);
  useEffect(() => {
    const matches = found ? placesOf(found, picture, layout) : [];
    const match = matches[search.presses % matches.length];
    if (match) move((from) => revealing({ ...from, scale: Math.max(from.scale, 0.7) }, { ...match, ...CARD }, size()));
  }, [search]);
  useEffect(() => {
    host.setState({ map: picture.location, camera, isMoved, showsDecided, showsDropped });
  }, [camera, isMoved, showsDecided, showsDropped]);

  const zoomBy = (factor: number) => () => {
    move((from) => zoomed(from, factor, { x: size().width / 2, y: size().height / 2 }));
  };
  const decided = picture.cards.filter(({ group, isBuild }) => group === 'decided' && !isBuild).length;
  const dropped = picture.cards.filter((card) => isBehind(card) && card.group !== 'decided').length;
  return (
    <main>
      <header>
        <div class="row">
          <h1>{picture.title}</h1>
          {picture.hasNext ? <Link onClick={sending({ type: 'next' })}>{picture.next}</Link> : picture.next}
        </div>
        <div class="row tools">
          <input
            type="search"
            aria-label="Search the map"
            placeholder="Search"
            onInput={({ currentTarget }) => {
              setSearch({ text: currentTarget.value, presses: 0 });
            }}
            onKeyDown={({ key }) => {
              if (key === 'Enter') setSearch({ ...search, presses: search.presses + 1 });
            }}
          />
          <span class="muted" role="status">
            {found && `${found.size} found`}
          </span>
          {decided > 0 && <Toggle label={`Decided (${decided})`} on={showsDecided} set={showDecided} />}
          {dropped > 0 && (
            <Toggle label={`Out of scope and superseded (${dropped})`} on={showsDropped} set={showDropped} />
          )}
          <span class="row buttons">
            <IconButton icon="zoom-out" label="Zoom out" onClick={zoomBy(0.8)} />
            <IconButton icon="zoom-in" label="Zoom in" onClick={zoomBy(1.25)} />
            <IconButton
              icon="screen-full"
              label="Fit"
              onClick={() => {
                move(fitted(extentOf(layout), size()));
              }}
            />
            <IconButton icon="copy" label="Copy as Mermaid" onClick={sending({ type: 'copy-mermaid' })} />
          </span>
        </div>
        {picture.caveat && <Notice level="info">{picture.caveat}</Notice>}
      </header>
      <Viewport camera={camera} move={move} frame={frame}>
        {isFramed && route}
      </Viewport>
    </main>
  );
}

function Page() {
  const [view, setView] = useState<ToMap>();
  useHostMessages((next: ToMap) => {
    // The first picture comes twice, and many changes alter nothing that is drawn.
    setView((shown) => (JSON.stringify(shown) === JSON.stringify(next) ? shown : next));
  });
  if (!view) return null;
  if (!('error' in view)) return <MapPage picture={view} saved={host.getState() ?? {}} />;
  return (
    <main>
      <header>
        <h1>The map cannot be read</h1>
        <Notice level="error">{view.error} It is drawn again as soon as it can be read.</Notice>
      </header>
    </main>
  );
}

render(<Page />, document.body);
