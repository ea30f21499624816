// acierto/engine.wasm: every kernel in one module, for hosts that will not compile the embedded bytes.

export * from './scanner/index';
export * from './index';
