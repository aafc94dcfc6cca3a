import { assess } from '../../../src/model/assessment';
import { LOGIN, openFakePlace } from '../../support/github/place';
import { withBakery } from '../workflow/bakery';

export const MAP_BODY = '## Destination\n\nOpen a bakery.\n\n## Decisions so far\n\n## Not yet specified\n\n- Staff\n';

export const onGitHub = (server) => ({ acceptor: LOGIN, open: (beforeWrite) => openFakePlace(beforeWrite, server) });

/** A test with the workflow suites' bakery, and its place on the fake GitHub. */
export function bakeryTest(title, work, server = {}) {
  it(title, () => withBakery(onGitHub(server), (b) => work(b, b.place)));
}

/** A test with a map that was written on GitHub itself, and has no tickets yet. */
export function mapTest(title, work, server = {}) {
  bakeryTest(title, (_b, place) => work(withMap(place)), server);
}

export function withMap(place) {
  const map = place.shop.addIssue({ title: 'Bakery', body: MAP_BODY, labels: ['wayfinder:map'] });
  const tracker = place.trackerOf(map);
  const loose = (title, more = {}, repository = place.shop) =>
    repository.addIssue({ title, body: '## Question\n\nWhich?', labels: ['wayfinder:grilling'], ...more });
  const assessed = async () => assess(await tracker.read(), Date.now());
  return {
    ...place,
    map,
    tracker,
    loose,
    assessed,
    child: (title, more = {}) => loose(title, { parent: map, ...more }),
    frontier: async () => (await assessed()).route.frontier.map(({ title }) => title),
    ticket: async ({ url }) => (await tracker.read()).tickets.find(({ handle }) => handle === url),
    writes: () => place.github.requests.filter(({ isWrite }) => isWrite),
  };
}

export async function countRequests(github, work) {
  const before = github.requests.length;
  await work();
  return github.requests.length - before;
}
