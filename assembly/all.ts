// acierto/engine.wasm: every kernel in one module, for hosts that will not compile the embedded bytes.

export * from './csv/index';
export * from './index';
