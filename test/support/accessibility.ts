import axe from 'axe-core';

/** What axe finds to be serious or critical in a webview. */
export async function seriousViolations(page) {
  const frame = await (await page.locator('body').elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate('axe.run(document, { resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
}
