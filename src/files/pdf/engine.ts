import { PDFiumLibrary, PDFiumModule } from "@hyzyla/pdfium/inline";
import { CannotRead, MAX_PDF_MEMORY_BYTES, megabytes } from "../limits.ts";

/** The functions of PDFium's C interface that Postern calls. Handles and addresses are numbers. */
type FunctionName =
  | "malloc"
  | "free"
  | `FPDF_${
    | "InitLibrary"
    | "LoadMemDocument"
    | "GetLastError"
    | "GetPageCount"
    | "GetMetaText"
    | "GetFormType"
    | "LoadPage"
    | "ClosePage"
    | "GetPageBoundingBox"
    | "GetPageWidthF"
    | "GetPageHeightF"
    | "RenderPageBitmap"}`
  | `FPDFBitmap_${"Create" | "FillRect" | "GetBuffer" | "Destroy"}`
  | `FPDFPage_${
    | "GetRotation"
    | "SetRotation"
    | "CountObjects"
    | "GetObject"
    | "Flatten"
    | "GetAnnotCount"
    | "GetAnnot"
    | "CloseAnnot"}`
  | `FPDFFormObj_${"CountObjects" | "GetObject"}`
  | `FPDFPageObj_${
    | "GetType"
    | "SetIsActive"
    | "GetFillColor"
    | "GetBounds"
    | "GetMatrix"
    | "SetMatrix"
    | "SetStrokeWidth"}`
  | `FPDFTextObj_${"GetTextRenderMode" | "SetTextRenderMode" | "GetFont"}`
  | `FPDFFont_${"GetIsEmbedded"}`
  | `FPDFText_${
    | "LoadPage"
    | "ClosePage"
    | "CountChars"
    | "GetUnicode"
    | "IsGenerated"
    | "HasUnicodeMapError"
    | "GetTextObject"
    | "GetCharBox"
    | "GetLooseCharBox"
    | "GetCharOrigin"
    | "GetMatrix"
    | "GetFontSize"
    | "IsHyphen"}`
  | `FPDFDOC_${"InitFormFillEnvironment"}`
  | `FORM_${"OnAfterLoadPage" | "OnBeforeClosePage"}`
  | `FPDFAnnot_${
    | "GetSubtype"
    | "GetFlags"
    | "SetFlags"
    | "GetRect"
    | "GetStringValue"
    | "GetFormFieldType"
    | "GetFormFieldValue"
    | "IsChecked"}`;

type Functions = Record<FunctionName, (...args: number[]) => number>;

/** One instance of PDFium. Each file gets its own, so nothing need be freed at the end and no file affects another. */
export class Engine {
  readonly call: Functions;
  /** The address of a few bytes for the results of a call. */
  readonly out: number;
  readonly #memory: WebAssembly.Memory;
  #view: DataView;

  constructor(exports: WebAssembly.Exports) {
    this.call = exports as Functions;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#view = new DataView(this.#memory.buffer);
    this.call.FPDF_InitLibrary();
    this.out = this.call.malloc(64);
  }

  /** The engine's memory. Growing replaces it, so it must not be kept across a call. */
  get view(): DataView {
    if (this.#view.buffer !== this.#memory.buffer) this.#view = new DataView(this.#memory.buffer);
    return this.#view;
  }

  /** A window on the engine's memory. */
  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, address, length);
  }

  /** Copies `bytes` into the engine, and gives their address. */
  put(bytes: Uint8Array): number {
    const address = this.call.malloc(bytes.length);
    this.bytes(address, bytes.length).set(bytes);
    return address;
  }

  /** Copies a dictionary's key into the engine, and gives its address. */
  key(name: string): number {
    return this.put(new TextEncoder().encode(`${name}\0`));
  }

  /** The single-precision number at `index` in the results of the last call. */
  float(index: number): number {
    return this.view.getFloat32(this.out + 4 * index, true);
  }

  /** The double-precision number at `index` in the results of the last call. */
  double(index: number): number {
    return this.view.getFloat64(this.out + 8 * index, true);
  }

  /** The result of a function that writes UTF-16 into a buffer, and returns how many bytes it needs. */
  text(write: (buffer: number, length: number) => number): string {
    const length = write(0, 0);
    if (length <= 2) return "";
    const buffer = this.call.malloc(length);
    write(buffer, length);
    const text = new TextDecoder("utf-16le").decode(this.bytes(buffer, length - 2));
    this.call.free(buffer);
    return text;
  }
}

/**
 * The package's other entries read the WebAssembly from disk, which needs a grant. This one carries it, but hands it
 * only to its own `initBase`, with no way to cap memory or silence output. So that method is replaced for one call.
 * The package's version is pinned for this.
 */
async function compile(): Promise<WebAssembly.Module> {
  const binary = Promise.withResolvers<ArrayBuffer>();
  const initBase = ({ wasmBinary }: { wasmBinary: ArrayBuffer }): void => binary.resolve(wasmBinary);
  Object.assign(PDFiumLibrary, { initBase });
  await PDFiumLibrary.init({ disableBase64Warning: true }).finally(() => {
    Reflect.deleteProperty(PDFiumLibrary, "initBase");
  });
  return WebAssembly.compile(await binary.promise);
}

function withMemoryCap(imports: WebAssembly.Imports): WebAssembly.Imports {
  const grow = imports.env!.emscripten_resize_heap as (bytes: number) => boolean;
  const emscripten_resize_heap = (bytes: number): boolean => {
    if (bytes >>> 0 <= MAX_PDF_MEMORY_BYTES) return grow(bytes);
    throw new CannotRead(`it needs more than ${megabytes(MAX_PDF_MEMORY_BYTES)} of memory`);
  };
  return { ...imports, env: { ...imports.env, emscripten_resize_heap } };
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** A fresh engine. The WebAssembly is compiled once. */
export async function startEngine(): Promise<Engine> {
  const module = await (compiled ??= compile());
  const options = {
    // Stdout carries the protocol, and a complaint about a file could quote it.
    print(): void {},
    printErr(): void {},
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void {
      done(new WebAssembly.Instance(module, withMemoryCap(imports)));
    },
  };
  return new Engine((await PDFiumModule(options)).wasmExports);
}
