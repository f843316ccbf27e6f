// Draws the model. Where it has glass, all that lies behind the nearest glass is drawn first, into a texture that the glass blurs and tints.

// The page's own colour, in sRGB and as light.
const BACKDROP = [0x0e, 0x14, 0x1c].map((byte) => byte / 255);
const BACKDROP_LIGHT = BACKDROP.map((value) => ((value + 0.055) / 1.055) ** 2.4);

function isMirrored({ m11, m12, m13, m21, m22, m23, m31, m32, m33 }) {
  return m11 * (m22 * m33 - m23 * m32) + m12 * (m23 * m31 - m21 * m33) + m13 * (m21 * m32 - m22 * m31) < 0;
}

class Renderer {
  constructor(gl, model, materials) {
    this.gl = gl;
    this.program = new Program(gl, VERTEX_SHADER, FRAGMENT_SHADER);
    this.items = model.parts.map((part) => ({
      part,
      material: materials[part.material],
      triangles: new Triangles(gl, this.program, part),
      centre: new DOMPoint(...boundingSphere([part], identity).centre),
    }));
    this.glassTarget = gl.createFramebuffer();
    this.behindTarget = gl.createFramebuffer();
    // For a part with no colours of its own.
    gl.vertexAttrib3f(this.program.attribute("COLOR_0"), 1, 1, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  fitTargets() {
    const { gl } = this;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    for (const texture of [this.glassDepth, this.behindDepth, this.behindGlass]) gl.deleteTexture(texture);
    const attach = (target, attachment, format, sampler) => {
      const texture = createTexture(gl, format, width, height, sampler);
      gl.bindFramebuffer(gl.FRAMEBUFFER, target);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
      gl.bindTexture(gl.TEXTURE_2D, null);
      return texture;
    };
    const unfiltered = { minFilter: gl.NEAREST, magFilter: gl.NEAREST };
    this.glassDepth = attach(this.glassTarget, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24, unfiltered);
    this.behindDepth = attach(this.behindTarget, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24, unfiltered);
    this.behindGlass = attach(this.behindTarget, gl.COLOR_ATTACHMENT0, gl.SRGB8_ALPHA8);
  }

  draw(orbit, growth, melt) {
    const { gl, program, items } = this;
    const view = orbit.view();
    for (const item of items) {
      item.triangles.update(item.part.posed);
      item.modelView = view.multiply(item.part.matrix);
      item.depth = -item.modelView.transformPoint(item.centre).z;
    }
    items.sort((a, b) => b.depth - a.depth);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    program.set({ projection: orbit.projection(), eyeToWorld: orbit.turn().inverse(), frostGrowth: growth, frostMelt: melt });
    const glass = items.filter((item) => item.material.isGlass);
    if (glass.length > 0) {
      this.fitTargets();
      // No texture may be bound while it is drawn into.
      program.set({ glassDepth: null, behindGlass: null });
      this.drawPass(PASSES.glass, this.glassTarget, BACKDROP_LIGHT, glass, () => false);
      program.set({ glassDepth: this.glassDepth });
      this.drawPass(PASSES.behind, this.behindTarget, BACKDROP_LIGHT, items, (material) => material.isBlended || material.isGlass);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      program.set({ behindGlass: this.behindGlass });
      gl.generateMipmap(gl.TEXTURE_2D);
    }
    this.drawPass(PASSES.picture, null, BACKDROP, items, (material) => material.isBlended);
  }

  // `items` are in order from the furthest. Those that are see-through come last, each with its far side first.
  drawPass(pass, target, backdrop, items, isSeeThrough) {
    const { gl } = this;
    this.program.set({ pass });
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.clearColor(...backdrop, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const item of items.filter((item) => !isSeeThrough(item.material))) {
      this.drawItem(item, item.material.isDoubleSided ? gl.NONE : gl.BACK);
    }
    gl.depthMask(false);
    gl.enable(gl.BLEND);
    for (const item of items.filter((item) => isSeeThrough(item.material))) {
      if (item.material.isDoubleSided) this.drawItem(item, gl.FRONT);
      this.drawItem(item, gl.BACK);
    }
  }

  drawItem({ material, triangles, modelView }, culled) {
    const { gl } = this;
    if (culled === gl.NONE) {
      gl.disable(gl.CULL_FACE);
    } else {
      gl.enable(gl.CULL_FACE);
      gl.cullFace(culled);
    }
    gl.frontFace(isMirrored(modelView) ? gl.CW : gl.CCW);
    this.program.set({ ...material.uniforms, modelView });
    triangles.draw();
  }
}
