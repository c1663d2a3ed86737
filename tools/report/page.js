'use strict';
const picture = document.getElementById('fabric');
const find = document.getElementById('find');
const least = document.getElementById('least');
const cables = picture.querySelectorAll('.cable');
const switches = picture.querySelectorAll('.switch');
const view = picture.viewBox.baseVal;
const whole = { x: 0, y: 0, width: view.width, height: view.height };
let chosen;
let dragged = false;

function showNamesIfLegible() {
  const pixels = picture.dataset.font * picture.clientWidth / view.width;
  picture.classList.toggle('small-print', pixels < 7);
}

function filter() {
  const wanted = find.value.trim().toLowerCase();
  for (const each of switches) {
    const matches = wanted !== '' && each.firstChild.textContent.toLowerCase().includes(wanted);
    each.classList.toggle('found', matches || each.dataset.id === chosen);
  }
  for (const cable of cables) {
    const { a, b, load } = cable.dataset;
    const isAside = chosen !== undefined && a !== chosen && b !== chosen;
    cable.classList.toggle('hidden', isAside);
    cable.classList.toggle('light', Number(load) < least.valueAsNumber);
  }
  picture.classList.toggle('chosen', chosen !== undefined);
  document.getElementById('least-shown').value = least.value;
}

function zoom(factor, around = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
  if (view.width / factor >= whole.width) {
    Object.assign(view, whole);
  } else {
    view.x = around.x + (view.x - around.x) / factor;
    view.y = around.y + (view.y - around.y) / factor;
    view.width /= factor;
    view.height /= factor;
  }
  showNamesIfLegible();
}

picture.addEventListener('wheel', event => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  const pointer = new DOMPoint(event.clientX, event.clientY);
  zoom(event.deltaY < 0 ? 1.25 : 0.8, pointer.matrixTransform(picture.getScreenCTM().inverse()));
}, { passive: false });
picture.addEventListener('pointerdown', () => { dragged = false; });
picture.addEventListener('pointermove', event => {
  if (event.buttons !== 1 || (event.movementX === 0 && event.movementY === 0)) return;
  dragged = true;
  view.x -= event.movementX * view.width / picture.clientWidth;
  view.y -= event.movementY * view.width / picture.clientWidth;
});
picture.addEventListener('click', event => {
  if (dragged) return;
  chosen = event.target.closest('.switch')?.dataset.id;
  filter();
});
find.addEventListener('input', filter);
least.addEventListener('input', filter);
document.getElementById('zoom-in').addEventListener('click', () => zoom(1.6));
document.getElementById('zoom-out').addEventListener('click', () => zoom(1 / 1.6));
document.getElementById('reset').addEventListener('click', () => {
  chosen = undefined;
  find.value = '';
  least.value = least.defaultValue;
  filter();
  zoom(0);
});
window.addEventListener('resize', showNamesIfLegible);
filter();
showNamesIfLegible();
