import type { Sandbox, SandboxOptions } from './types';

export type * from './cards/types';
export type * from './drive/types';
export type * from './gmail/types';
export type * from './http';
export type * from './types';

export declare function createSandbox(options: SandboxOptions): Sandbox;
