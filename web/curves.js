// Coverage against programs, cycles and time, for one run or several.
/* exported curvesCard, readCurve */
/* global html, fill, section, table, choice, lineChart, legend, counted, percent, duration, capitalised */

// The columns of curve.csv, by their headings.
function readCurve(text) {
  const [headings, ...rows] = text.trim().split('\n').map(line => line.trim().split(','));
  return new Map(headings.map((name, i) => [name, rows.map(row => Number(row[i]))]));
}

function runsTable(runs) {
  return table(['Run', 'Target', 'Strategy', '#Programs', '#Cycles', '#Time', '#Code', '#Functional', '#Findings'],
    runs.map(({folder, summary}, i) => [
      legend(folder.name, i), summary.target, summary.strategy ? `${summary.strategy}, seed ${summary.seed}` : '–',
      counted(summary.programs), counted(summary.cycles), duration(summary.seconds),
      percent(summary.coverage.code), percent(summary.coverage.functional), counted(summary.findings.length)]));
}

function curvesCard(runs) {
  const curves = runs.map(run => readCurve(run.curve));
  const options = {axis: 'cycles', log: false};
  const charts = html('div.columns');
  const chart = metric => {
    const series = runs.map(({summary}, i) => {
      const {total} = summary.coverage[metric];
      const ys = curves[i].get(metric).map(covered => (total ? 100 * covered / total : null));
      return {xs: curves[i].get(options.axis), ys};
    });
    return runs.some(run => run.summary.coverage[metric].total) && lineChart({
      title: capitalised(metric), series, xTitle: options.axis, log: options.log, stepped: true,
      format: value => `${Math.floor(10 * value + 1e-6) / 10}%`,
    });
  };
  const draw = changes => {
    Object.assign(options, changes);
    fill(charts, chart('code'), chart('functional'));
  };
  draw({});
  return section(runs.length > 1 ? `Coverage of ${runs.length} runs` : 'Coverage over the run',
    html('div.controls', {},
      choice('Horizontal axis', ['cycles', 'programs', 'seconds'], axis => draw({axis})),
      choice('Scale', ['linear', 'log'], scale => draw({log: scale === 'log'}))),
    charts, runs.length > 1 && runsTable(runs));
}
