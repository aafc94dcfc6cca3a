import { useState } from 'preact/hooks';
import { GROUP_TITLES } from '../../src/model/groups';
import type { Card, MapPicture } from './messages';
import { Icon, Link } from '../shared/basics';
import type { Box } from './camera';
import { CARD, DESTINATION, edgePath, isBehind, STEP, type Layout, type Placed } from './layout';
import { fogKey } from './search';
import { sending } from './send';

const HEADING_HEIGHT = 34;

const at = (x: number, y: number) => ({ left: `${x}px`, top: `${y}px` });

/** The editor shows its own menu for an element that has this, and gives it to the command. */
const menuFor = (target: object) => JSON.stringify({ ...target, preventDefaultContextMenuItems: true });

const cardAt = (x: number, y: number) => ({ ...at(x, y), width: `${CARD.width}px`, height: `${CARD.height}px` });

export function extentOf({ left, right, height }: Layout): Box {
  return { x: left, y: -HEADING_HEIGHT, width: right - left, height: height + HEADING_HEIGHT };
}

/** From the destination to the spec, and from there to the build tickets that wait for no other. */
function specEdges({ spec, destination, placed }: Layout): string[] {
  if (!spec) return [];
  const first = [...placed.values()].filter(({ card, x }) => card.isBuild && x === spec.x + STEP.x);
  const fromDestination = destination ? [edgePath({ x: spec.x - STEP.x, y: 0 }, spec)] : [];
  return [...fromDestination, ...first.map((to) => edgePath(spec, to))];
}

function Destination({ picture: { destination = '', gate }, x }: { picture: MapPicture; x: number }) {
  return (
    <section class="destination" aria-label="Destination" style={{ ...at(x, 0), width: `${DESTINATION.width}px` }}>
      <p class="goal">
        <Icon name="milestone" /> {destination || 'Not stated yet'}
      </p>
      <ul class="plain">
        {gate.map(({ condition, title, met, reason, hasAction }) => (
          <li key={condition} title={reason}>
            <span class={met ? 'met' : 'muted'} role="img" aria-label={met ? 'met' : 'not met'}>
              <Icon name={met ? 'pass' : 'circle-large-outline'} />
            </span>
            {hasAction ? <Link onClick={sending({ type: 'meet', condition })}>{title}</Link> : title}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** `found` holds the keys of what the search has found. */
export function RoutePicture({ picture, layout, found }: { picture: MapPicture; layout: Layout; found?: Set<string> }) {
  const { spec } = picture;
  const finding = (key: string) => found && (found.has(key) ? 'lit' : 'dim');
  const [pointed, point] = useState<string>();
  const active = pointed === undefined ? undefined : layout.placed.get(pointed)?.card;
  const lighting = (card: Card) => {
    if (!active) return finding(card.handle);
    return card === active || active.blockers.includes(card.handle) || card.blockers.includes(active.handle)
      ? 'lit'
      : 'dim';
  };
  const pointing = (handle?: string) => () => {
    point(handle);
  };
  const cards = [...layout.placed.values()];
  const edges = cards.flatMap((to) =>
    to.card.blockers.flatMap((handle) => {
      const from = layout.placed.get(handle);
      if (!from) return [];
      const light = active && (from.card === active || to.card === active ? 'lit' : 'dim');
      const kind = isBehind(from.card) ? 'passed' : from.x >= to.x && to.card.isHeld && 'cycle';
      return (
        <path
          key={`${handle} ${to.card.handle}`}
          class={['edge', kind, light].filter(Boolean).join(' ')}
          d={edgePath(from, to)}
        />
      );
    }),
  );
  const cardButton = ({ card, x, y }: Placed) => (
    <button
      key={card.handle}
      type="button"
      class={['card', card.group, card.isHeld && 'held', lighting(card)].filter(Boolean).join(' ')}
      style={cardAt(x, y)}
      aria-description={card.isBuild && card.group === 'decided' ? 'Built' : GROUP_TITLES[card.group]}
      title={`${card.title}\n${card.standing}`.trim()}
      data-vscode-context={menuFor({ map: picture.location, handle: card.handle, traits: card.traits })}
      onClick={sending({ type: 'open', handle: card.handle })}
      onPointerEnter={pointing(card.handle)}
      onPointerLeave={pointing()}
      onFocus={pointing(card.handle)}
      onBlur={pointing()}
    >
      <span class="kind">
        <Icon name={card.icon} /> {[card.id, card.type].filter(Boolean).join(' · ')}
      </span>
      <span class="title">{card.title}</span>
      <span class="standing">{card.standing}</span>
    </button>
  );
  return (
    <>
      <svg aria-hidden="true">
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {edges}
        {specEdges(layout).map((path) => (
          <path key={path} class={active ? 'edge dim' : 'edge'} d={path} />
        ))}
      </svg>
      {layout.headings.map(({ title, x }) => (
        <h2 key={title} style={at(x, -HEADING_HEIGHT)}>
          {title}
        </h2>
      ))}
      {cards.filter(({ card }) => !card.isBuild).map(cardButton)}
      {picture.fog.map(({ title, text, line, traits }, index) => (
        <button
          key={line}
          type="button"
          class={`fog ${finding(fogKey(line)) ?? ''}`}
          style={cardAt(layout.fog[index]?.x ?? 0, layout.fog[index]?.y ?? 0)}
          title={text}
          data-vscode-context={menuFor({ map: picture.location, fog: text, line, traits })}
          onClick={sending({ type: 'open-fog', line })}
        >
          <span>{title}</span>
        </button>
      ))}
      {layout.destination && <Destination picture={picture} x={layout.destination.x} />}
      {spec && layout.spec && (
        <button
          type="button"
          class={`card spec ${finding(spec.handle) ?? ''}`}
          style={cardAt(layout.spec.x, layout.spec.y)}
          title={spec.title}
          data-vscode-context={menuFor({ map: picture.location, handle: spec.handle, traits: spec.traits })}
          onClick={sending({ type: 'open-spec' })}
        >
          <span class="kind">
            <Icon name="book" /> spec
          </span>
          <span class="title">{spec.title}</span>
          <span class="standing">{spec.standing}</span>
        </button>
      )}
      {cards.filter(({ card }) => card.isBuild).map(cardButton)}
    </>
  );
}
