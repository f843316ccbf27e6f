// Reads a GLB as Frostwork writes it: one buffer, and every array packed in a view of its own.

const ARRAY_TYPES = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };

class Glb {
  constructor(bytes) {
    // The file's header is three words, and each chunk's is two, of which the first is its length.
    const words = new DataView(bytes);
    if (bytes.byteLength < 20 || words.getUint32(8, true) !== bytes.byteLength) throw new Error("the model is not a whole GLB file");
    const textLength = words.getUint32(12, true);
    this.json = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 20, textLength)));
    this.bytes = bytes;
    this.dataStart = 20 + textLength + 8;
  }

  view(number, Type) {
    const { byteOffset, byteLength } = this.json.bufferViews[number];
    return new Type(this.bytes, this.dataStart + byteOffset, byteLength / Type.BYTES_PER_ELEMENT);
  }

  array(accessor) {
    const { bufferView, componentType } = this.json.accessors[accessor];
    return this.view(bufferView, ARRAY_TYPES[componentType]);
  }

  image(number) {
    const { bufferView, mimeType } = this.json.images[number];
    return new Blob([this.view(bufferView, Uint8Array)], { type: mimeType });
  }
}
