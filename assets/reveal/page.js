// Loads the bake, and draws it whenever something has changed.

const statusLine = document.getElementById("status");

function report(error) {
  statusLine.textContent = `Cannot show the frost: ${error.message}.`;
  document.body.append(statusLine);
}

// The page holds its files unless they are large. Then they are beside it, where only a web server lets it read them.
async function readFile(address) {
  const held = document.getElementById(address);
  if (!held && location.protocol === "file:") {
    throw new Error("this bake is too large to open from disk; serve its folder, or bake at a smaller size");
  }
  const response = await fetch(held ? `data:;base64,${held.textContent}` : address);
  if (!response.ok) throw new Error(`${decodeURIComponent(address)} is not beside the page`);
  return response.blob();
}

async function show() {
  const canvas = document.querySelector("canvas");
  const gl = canvas.getContext("webgl2", { alpha: false });
  if (!gl) throw new Error("this browser has no WebGL2, or it is turned off");
  canvas.addEventListener("webglcontextlost", () => report(new Error("the graphics card was reset, or ran out of memory; reload the page")));
  const bake = JSON.parse(document.getElementById("bake").textContent);
  const glb = new Glb(await (await readFile(bake.model)).arrayBuffer());
  const model = new Model(glb);
  const renderer = new Renderer(gl, model, await loadMaterials(gl, glb, bake, readFile));

  let isStale = true;
  const redraw = () => { isStale = true; };
  const orbit = new Orbit(canvas, model.bounds, redraw);
  const timeline = new Timeline(document.querySelector("form"), redraw);
  addEventListener("resize", redraw);
  const start = performance.now();
  const frame = () => {
    if (isStale || timeline.playing || model.clip) {
      isStale = false;
      const seconds = (performance.now() - start) / 1000;
      const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
      if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
      timeline.advanceTo(seconds);
      if (model.clip) {
        model.clip.seek(seconds);
        model.pose();
      }
      renderer.draw(orbit, timeline.growth.valueAsNumber, timeline.melt.valueAsNumber);
    }
    requestAnimationFrame(frame);
  };
  frame();
  if (!gl.isContextLost()) statusLine.remove();
}

show().catch(report);
