// What is known of one point: how often it was hit and by which program, or why it was not.
/* exported pointDetails, pointClass, SATURATED */
/* global html, note, copyable, counted, waiverLine */

// A count of packets stops here, unless the run had exact counts.
const SATURATED = 1000;

function pointClass(points, point) {
  return points.isCovered(point) ? 'covered' : points.isHole(point) ? 'missed' : 'left-out';
}

function hits(count) {
  return count ? `Covered, with a count of ${counted(count)}${count === SATURATED ? ' or more' : ''}.` :
    'Covered by the baseline.';
}

function pointDetails(run, point) {
  const {points} = run;
  const name = html('code.name', {}, points.name(point));
  if (points.isLeftOut(point)) return [name, note('Left out of coverage.')];
  if (points.isHole(point)) {
    const reason = points.reason(point);
    return [name, note('Not covered. ', reason && `${reason}. `, 'To waive it:'),
      copyable(waiverLine(points, [point]), 'waiver')];
  }
  const program = run.programs && run.programs[points.witness[point]];
  const path = run.summary.strategy ? `${run.folder.word}/${program}` : program;
  return [name, note(hits(points.count[point]), program && ' This program hits it:'),
    program && copyable(`rvscout check ${run.target} ${path}`, 'witness')];
}
