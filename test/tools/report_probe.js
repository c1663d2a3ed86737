// Added to a report, works its controls and puts what a reader would see in place of the page.
{
  const all = selector => [...document.querySelectorAll(selector)];
  const visible = selector => all(selector).filter(each => each.getBoundingClientRect().width
    + each.getBoundingClientRect().height > 0);
  const frame = document.getElementById('fabric').getBoundingClientRect();
  const boxes = all('.switch circle').map(each => each.getBoundingClientRect());
  const distinct = values => new Set(values).size;
  const facts = {
    layout: document.getElementById('fabric').classList[0],
    switches: boxes.length,
    rows: distinct(boxes.map(box => Math.round(box.y))),
    columns: distinct(boxes.map(box => Math.round(box.x))),
    overlapping: boxes.filter((a, i) => boxes.slice(0, i).some(
      b => Math.hypot(a.x - b.x, a.y - b.y) < a.width)).length,
    outside: boxes.filter(box => box.left < frame.left || box.right > frame.right
      || box.top < frame.top || box.bottom > frame.bottom).length,
    too_wide: document.documentElement.scrollWidth > window.innerWidth,
    coloured: distinct(all('.cable').map(each => getComputedStyle(each).stroke)) > 1,
    labels: visible('.switch text').length,
    loop_steps: visible('.loop path').length,
    histograms: visible('.histogram').length,
    hops: all('#hops title').map(bar => parseInt(bar.textContent.split(': ')[1])),
    verdict: document.getElementById('verdict').className,
    first_name: all('.switch title')[0].textContent.split('\n')[0],
    foreign_elements: all('img, b, iframe, link, [src], [href], [onload]').length + all('script').length - 2,
  };

  for (let i = 0; i < 6; ++i) document.getElementById('zoom-in').click();
  facts.labels_when_near = visible('.switch text').length;
  document.getElementById('reset').click();
  document.getElementById('find').value = 'SW1';
  document.getElementById('find').dispatchEvent(new Event('input'));
  facts.found = all('.found').length;
  all('.switch circle')[0].dispatchEvent(new MouseEvent('click', { bubbles: true }));
  facts.cables_of_first = visible('.cable').length;

  document.documentElement.textContent =
    Object.entries(facts).map(([name, value]) => `\n${name} ${encodeURI(value)}\n`).join('');
}
