let serial = 0;

export function eml(headers = {}, body = 'Hello.') {
  const all = {
    From: 'Ben <ben@example.org>',
    To: 'Mia Keller <mia@example.com>',
    Subject: `Note ${++serial}`,
    Date: 'Mon, 07 Dec 2020 09:00:00 +0000',
    'Message-ID': `<${serial}@example.org>`,
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`));
  return `${lines.join('\n')}\n\n${body}\n`;
}

export const mbox = (...messages) =>
  messages.map((message) => `From - Mon Dec  7 09:00:00 2020\n${message.replace(/^(>*From )/gm, '>$1')}\n`).join('');
