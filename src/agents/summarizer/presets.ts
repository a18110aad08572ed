import type { Presets } from '../../sdk';

export const presets: Presets = {
  founder: `- Put first whatever touches cash, customers or the service being up. Then investors and hiring, then competitors and the market.
- Keep amounts, percentages, names and deadlines exact.
- For news, say what changed, in one line. Do not speculate on what it means for the company.
- Gather pitches and promotions in one last group, a few words each.`,
  support: `- Put first outages, security and billing faults, then anything that several customers report, with how many.
- Group by the problem or product area, not by the sender.
- Keep order numbers, ticket numbers, versions and error messages exact.
- Praise, feature wishes and suppliers' news come last.`,
  recruiter: `- Group by role. Put first offers and interviews, then new applicants, then news of the job market.
- For a candidate give the name, the role, the stage and any deadline.
- Report experience as stated. Do not rank or judge candidates, and leave out personal characteristics.`,
};
