// WebGL2's programs, textures and vertex arrays.

const MOST_ANISOTROPY = 8;

class Program {
  constructor(gl, vertexShader, fragmentShader) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`a shader was refused: ${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`a shader was refused: ${gl.getProgramInfoLog(this.program)}`);
    gl.useProgram(this.program);
    this.uniforms = new Map();
    let units = 0;
    for (let number = 0; number < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); number++) {
      const { name, type } = gl.getActiveUniform(this.program, number);
      const uniform = { type, location: gl.getUniformLocation(this.program, name) };
      if (type === gl.SAMPLER_2D) {
        uniform.unit = units++;
        gl.uniform1i(uniform.location, uniform.unit);
      }
      this.uniforms.set(name, uniform);
    }
  }

  // Sets uniforms by name. A sampler takes a texture.
  set(values) {
    const { gl } = this;
    for (const [name, value] of Object.entries(values)) {
      const { type, location, unit } = this.uniforms.get(name);
      if (type === gl.SAMPLER_2D) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
      } else if (type === gl.FLOAT) gl.uniform1f(location, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value.toFloat32Array());
      else gl.uniform1i(location, value);
    }
  }

  attribute(name) {
    return this.gl.getAttribLocation(this.program, name);
  }
}

// An empty texture, which is left bound. `sampler` is as in glTF, whose numbers are WebGL's.
function createTexture(gl, format, width, height, sampler = {}) {
  const { wrapS = gl.CLAMP_TO_EDGE, wrapT = gl.CLAMP_TO_EDGE, minFilter = gl.LINEAR_MIPMAP_LINEAR, magFilter = gl.LINEAR } = sampler;
  const levels = minFilter === gl.NEAREST ? 1 : 1 + Math.floor(Math.log2(Math.max(width, height)));
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrapS);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrapT);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minFilter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magFilter);
  return texture;
}

// A picture that is too large for the device is scaled down.
async function loadTexture(gl, blob, format, sampler) {
  const asStored = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const whole = await createImageBitmap(blob, asStored);
  const [width, height] = [whole.width, whole.height].map((side) => Math.min(side, gl.getParameter(gl.MAX_TEXTURE_SIZE)));
  const fits = width === whole.width && height === whole.height;
  const picture = fits ? whole : await createImageBitmap(whole, { ...asStored, resizeWidth: width, resizeHeight: height });
  const texture = createTexture(gl, format, width, height, sampler);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.generateMipmap(gl.TEXTURE_2D);
  const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  if (anisotropy && sampler.magFilter !== gl.NEAREST) {
    gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, MOST_ANISOTROPY);
  }
  whole.close();
  picture.close();
  return texture;
}

// A part's triangles on the GPU.
class Triangles {
  constructor(gl, program, part) {
    this.gl = gl;
    this.count = part.indices.length;
    this.buffers = new Map();
    this.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, part.indices, gl.STATIC_DRAW);
    const vertices = part.stored.POSITION.length / 3;
    for (const [name, values] of Object.entries(part.stored)) {
      const location = program.attribute(name);
      if (location < 0) continue;
      this.buffers.set(name, gl.createBuffer());
      gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers.get(name));
      gl.bufferData(gl.ARRAY_BUFFER, values, name in part.posed ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, values.length / vertices, gl.FLOAT, false, 0, 0);
    }
  }

  update(attributes) {
    for (const [name, values] of Object.entries(attributes)) {
      this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffers.get(name));
      this.gl.bufferSubData(this.gl.ARRAY_BUFFER, 0, values);
    }
  }

  draw() {
    this.gl.bindVertexArray(this.vertexArray);
    this.gl.drawElements(this.gl.TRIANGLES, this.count, this.gl.UNSIGNED_INT, 0);
  }
}
