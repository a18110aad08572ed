import type { Drive } from '../core/ports/drive';

interface Tree {
  [name: string]: string | Tree;
}

/** A comment, so that no word of it reaches a prompt, and a file that holds nothing else counts as not there. */
const note = (text: string): string => `<!--\n${text}\nMailroom ignores this note. Write below it.\n-->\n\n`;

const STARTER: Tree = {
  'user.md': note(
    'Say who you are: your work, the people who matter most, your hours, what you never agree to. Every agent reads this.',
  ),
  knowledge: {
    'About this folder': note(
      'Put Docs, Sheets, text files or shortcuts in this folder: prices, policies, answers that you often give. Every agent may use them. What is in a subfolder named for one of your addresses informs only mail to that address.',
    ),
  },
  agents: {
    README: `To add an agent, make a folder here, such as "invoices", and in it a Doc called agent.md that reads:

---
label: Invoices
when: a supplier sends an invoice or a payment reminder
may: label, report
---
Tell me the amount and the due date of any invoice that is overdue.

Mailroom does not read this file.
`,
    categorizer: {
      'agent.md': note('Say how to sort your mail, for instance: "Anything from my accountant is todo."'),
      'memory.md': '',
    },
    'reply-drafter': {
      'agent.md': note('Say how to answer, for instance: "Decline podcast invitations. Never quote a price."'),
      'soul.md': note('Describe your voice, for instance: "Short and warm. First names. No exclamation marks."'),
      'memory.md': '',
    },
    summarizer: {
      'agent.md': note('Say what your digest should put first, and what deserves only a few words.'),
    },
  },
};

function plant(drive: Drive, tree: Tree, parentId: string): void {
  for (const [name, content] of Object.entries(tree)) {
    if (typeof content !== 'string') plant(drive, content, drive.createFolder(name, parentId));
    // Docs can be edited in the browser. Memory is plain text, which comes back exactly as it was written.
    else drive.createFile(name, content, parentId, name === 'memory.md' ? 'text' : 'document');
  }
}

/** The memory files are made now because Mailroom may write only to files that it created. */
export function createStarterFolder(drive: Drive): string {
  const id = drive.createFolder('Mailroom');
  plant(drive, STARTER, id);
  return `https://drive.google.com/drive/folders/${id}`;
}
