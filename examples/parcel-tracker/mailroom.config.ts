import { defineConfig } from 'mailroom';
import { parcelsAgent } from './agents/parcels/agent';
import { trackEffect } from './agents/parcels/effect';

export default defineConfig({ agents: [parcelsAgent], effects: [trackEffect] });
