import { useState } from 'preact/hooks';
import { GROUP_TITLES } from '../../src/model/groups';
import type { Card, MapPicture } from './messages';
import { Icon, Link } from '../shared/basics';
import type { Box } from './camera';
import { CARD, edgePath, isBehind, STEP, type Layout } from './layout';
import { sending } from './send';

const HEADING_HEIGHT = 34;
const DESTINATION = { width: 248, height: 320 };

const at = (x: number, y: number) => ({ left: `${x}px`, top: `${y}px` });

/** The editor shows its own menu for an element that has this, and gives it to the command. */
const menuFor = (target: object) => JSON.stringify({ ...target, preventDefaultContextMenuItems: true });

const destinationX = ({ fog }: MapPicture, { right, rows }: Layout) => right + Math.ceil(fog.length / rows) * STEP.x;

export function extentOf(picture: MapPicture, layout: Layout): Box {
  const fogHeight = Math.min(picture.fog.length, layout.rows) * STEP.y;
  return {
    x: layout.left,
    y: -HEADING_HEIGHT,
    width: destinationX(picture, layout) + DESTINATION.width - layout.left,
    height: Math.max(layout.height, fogHeight, DESTINATION.height) + HEADING_HEIGHT,
  };
}

function Destination({ picture: { destination, gate }, x }: { picture: MapPicture; x: number }) {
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

export function RoutePicture({ picture, layout, found }: { picture: MapPicture; layout: Layout; found?: Card[] }) {
  const [pointed, point] = useState<string>();
  const active = pointed === undefined ? undefined : layout.placed.get(pointed)?.card;
  const lighting = (card: Card) => {
    if (!active) return found && (found.includes(card) ? 'lit' : 'dim');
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
  const end = destinationX(picture, layout);
  const headings = [
    ...layout.headings,
    ...(picture.fog.length > 0 ? [{ title: 'Fog', x: layout.right }] : []),
    { title: 'Destination', x: end },
  ];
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
      </svg>
      {headings.map(({ title, x }) => (
        <h2 key={title} style={at(x, -HEADING_HEIGHT)}>
          {title}
        </h2>
      ))}
      {cards.map(({ card, x, y }) => (
        <button
          key={card.handle}
          type="button"
          class={['card', card.group, card.isHeld && 'held', lighting(card)].filter(Boolean).join(' ')}
          style={{ ...at(x, y), width: `${CARD.width}px`, height: `${CARD.height}px` }}
          aria-description={GROUP_TITLES[card.group]}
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
      ))}
      {picture.fog.map(({ title, text, line, traits }, index) => (
        <button
          key={line}
          type="button"
          class="fog"
          style={{
            ...at(layout.right + Math.floor(index / layout.rows) * STEP.x, (index % layout.rows) * STEP.y),
            width: `${CARD.width}px`,
            height: `${CARD.height}px`,
          }}
          title={text}
          data-vscode-context={menuFor({ map: picture.location, fog: text, line, traits })}
          onClick={sending({ type: 'open-fog', line })}
        >
          <span>{title}</span>
        </button>
      ))}
      <Destination picture={picture} x={end} />
    </>
  );
}
