// The help line, which says what a drag does now.
import { toolInHand } from './brushes.js';
import { canvas, setText } from './page.js';

const touchScreen = matchMedia('(pointer: coarse)');

/** @param {boolean} walking */
export function showHelp(walking) {
  const tool = toolInHand();
  const touch = touchScreen.matches;
  const click = touch ? 'Tap' : 'Click';
  const press = tool
    ? [`${tool.gesture === 'click' ? click : 'Drag'} to ${tool.verb}`,
      touch ? 'Two fingers look' : 'Right button to look']
    : ['Drag to look'];
  const move = touch
    ? [tool ? 'Three fingers move' : 'Two fingers move']
    : ['WASD to move', ...(walking ? [] : ['E up', 'Q down']), 'Shift to hurry'];
  setText('help', [...press, ...move].join(' · '));
  canvas.classList.toggle('brushing', Boolean(tool));
}
