import { DRAFTER, mail, SORTER, thrownBy, world } from './fake-drive';

const globalOf = (drive) => drive.open().brief(DRAFTER).global.documents;
const names = (documents) => documents.map(({ name }) => name);
const complaints = (drive) =>
  drive
    .open()
    .check([DRAFTER, SORTER])
    .filter(({ level }) => level !== 'ok')
    .map(({ level, subject, message }) => `${level} ${subject}: ${message}`);

describe('sources', () => {
  test('with nothing configured, neither Drive nor the cache is asked', () => {
    const drive = world({}, { MAILROOM_FOLDER_URL: '' });
    const knowledge = drive.open();
    expect(knowledge.brief(DRAFTER).about(mail('Hi'))).toEqual({ documents: [], passages: [], skills: [] });
    expect(knowledge.profiles()).toEqual({ profiles: [], problems: [], broken: [] });
    expect(knowledge.check([DRAFTER])).toEqual([]);
    expect(knowledge.editMemory('categorizer', () => 'x')).toBe(false);
    expect([drive.calls, drive.cache.calls]).toEqual([[], 0]);
  });

  test('user.md comes first, with the facts of its front matter, and is never rendered', () => {
    const drive = world({ 'USER.md': '---\nCompany: Roth\n---\nI bake {{ x }}.', 'Knowledge/a/b.txt': '{% if %}' });
    expect(globalOf(drive)).toEqual([
      { name: 'USER.md', source: 'USER.md', text: 'Company: Roth\n\nI bake {{ x }}.' },
      { name: 'a/b.txt', source: 'Knowledge/a/b.txt', text: '{% if %}' },
    ]);
  });

  test('a cycle of shortcuts, and a folder that two sources lead to, give each document once', () => {
    const drive = world({ 'knowledge/sub/a.md': 'A' });
    drive.at('knowledge').parents.push(drive.at('knowledge/sub').id);
    drive.settings.GLOBAL_KNOWLEDGE_FOLDER_URL = drive.at('knowledge').id;
    expect(names(globalOf(drive))).toEqual(['sub/a.md']);
  });

  test('a document serves where a folder of knowledge is expected, but not the reverse', () => {
    const drive = world({ '/facts/a.md': 'A' });
    drive.settings.GLOBAL_KNOWLEDGE_FOLDER_URL = drive.at('/facts/a.md').id;
    expect(names(globalOf(drive))).toEqual(['a.md']);
    drive.settings.REPLY_DRAFTER_INSTRUCTIONS_URL = drive.at('/facts').id;
    expect(thrownBy(() => globalOf(drive)).message).toMatch(/^REPLY_DRAFTER_INSTRUCTIONS_URL: .*It is a folder/);
    drive.settings.MAILROOM_FOLDER_URL = drive.at('/facts/a.md').id;
    expect(thrownBy(() => globalOf(drive)).message).toMatch(/^MAILROOM_FOLDER_URL: .*not a folder/);
  });

  test('an unreadable source stops only the agent that needs it, and an outage stays an outage', () => {
    const drive = world({ 'user.md': 'Mia' }, { REPLY_DRAFTER_KNOWLEDGE_FOLDER_URL: 'a-folder-that-is-gone' });
    const message = expect.stringContaining('REPLY_DRAFTER_KNOWLEDGE_FOLDER_URL');
    expect(thrownBy(() => globalOf(drive))).toEqual({ code: 'knowledge', message });
    expect(names(drive.open().brief(SORTER).global.documents)).toEqual(['user.md']);
    drive.faults.set('a-folder-that-is-gone', 'unavailable');
    expect(thrownBy(() => globalOf(drive))).toEqual({ code: 'unavailable', message });
  });

  test("a Doc's images and escapes stay out of the prompt", () => {
    const text = 'Price\\: 5\\.00 ![][image1]\n\n[image1]: <data:image/png;base64,iVBORw0KGgo=>\n';
    expect(globalOf(world({ 'knowledge/Prices': { kind: 'document', text } }))[0].text).toBe('Price: 5.00 [image]');
  });

  test('the check names everything that is empty, skipped, clipped or broken', () => {
    const drive = world(
      {
        'knowledge/a.md': ' ',
        'knowledge/b.pdf': { kind: 'unsupported' },
        'knowledge/c.md': 'word '.repeat(100_001),
        'knowledge/d.md': 'Left out',
        'knowledge/.DS_Store': { kind: 'unsupported' },
        'agents/reply-drafter/agent.md': '{{ nope }}',
        'agents/reply-drafter/soul.md': '{% nope %}',
        'agents/reply-drafter/knowledge/sale@example.com/p.md': 'Prices',
        'notes.md': 'Stray',
      },
      { GLOBAL_KNOWLEDGE_MAX_DOCS: '2', LABEL_KNOWLEDGE_FOLDER_URL: 'a-folder-that-is-gone' },
    );
    drive.settings.GLOBAL_KNOWLEDGE_FOLDER_URL = drive.at('/empty').id;
    expect(complaints(drive).sort()).toEqual(
      [
        /^problem LABEL_KNOWLEDGE_FOLDER_URL: It cannot be read/,
        /^problem agents\/reply-drafter\/agent.md: Line 1: Unknown variable "nope"/,
        /^problem agents\/reply-drafter\/soul.md: Line 1: tag "nope" not found/,
        /^warning GLOBAL_KNOWLEDGE_FOLDER_URL: It is empty/,
        /^warning agents.*p.md: It is limited to sale@example.com, which is none of your addresses/,
        /^warning knowledge\/a.md: It is empty/,
        /^warning knowledge\/b.pdf: Skipped/,
        /^warning knowledge\/c.md: Only its first 500,000/,
        /^warning knowledge: Only 2 of 3 .* raise GLOBAL_KNOWLEDGE_MAX_DOCS. Left out: d.md/,
        /^warning notes.md: Not read/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    drive.settings.LABEL_KNOWLEDGE_FOLDER_URL = '';
    drive.open().brief(SORTER);
    expect(drive.warnings).toContainEqual(expect.stringMatching(/^GLOBAL_KNOWLEDGE_FOLDER_URL: It is empty/));
  });
});

describe('the cache', () => {
  const two = () => world({ 'knowledge/a.md': 'A', 'knowledge/b.md': 'B', 'agents/categorizer/agent.md': 'Sort.' });

  test('an edit shows after the cache time, and only the edited document is downloaded', () => {
    const drive = two();
    globalOf(drive);
    const edited = drive.put('knowledge/b.md', 'New');
    drive.wait(29);
    expect([globalOf(drive)[1].text, drive.calls]).toEqual(['B', []]);
    drive.wait(1);
    expect([globalOf(drive)[1].text, drive.downloads()]).toEqual(['New', [edited]]);
  });

  test('after a refresh, the next execution sees an edit at once', () => {
    const drive = two();
    globalOf(drive);
    const edited = drive.put('knowledge/b.md', 'New');
    drive.open().refresh();
    expect([globalOf(drive)[1].text, drive.downloads()]).toEqual(['New', [edited]]);
    globalOf(drive);
    expect(drive.calls).toEqual([]);
  });

  test('idle runs keep the documents through a quiet day', () => {
    const drive = two();
    globalOf(drive);
    for (let hour = 0; hour < 24; hour++) {
      drive.wait(60);
      drive.open().profiles();
    }
    expect([names(globalOf(drive)), drive.downloads()]).toEqual([['a.md', 'b.md'], []]);
  });

  test('whichever item is lost or garbled, the text is the same and most of it is not downloaded again', () => {
    const files = Array.from({ length: 12 }, (_, n) => [
      `knowledge/${n}.md`,
      `${'送料😀"\n'.repeat(5000)}\n# End\nzebra${n}`,
    ]);
    const drive = world(Object.fromEntries(files));
    const load = () => drive.open().check([DRAFTER]);
    const expected = load();
    const keys = [...drive.cache.items.keys()];
    expect(keys.length).toBeGreaterThan(9);
    keys.forEach((key, index) => {
      if (index % 2) drive.cache.items.delete(key);
      else drive.cache.items.get(key).value = '{"pie';
      expect(load()).toEqual(expected);
      expect(drive.downloads().length).toBeLessThan(4);
    });
    expect(drive.open().brief(DRAFTER).search(mail('zebra7'))).toMatchObject([{ name: '7.md › End', text: 'zebra7' }]);
    expect(drive.calls).toEqual([]);
  });

  test('more documents than the cache has items are all kept', () => {
    const files = Array.from({ length: 1100 }, (_, n) => [`knowledge/${n}.md`, `Fact ${n}`]);
    const drive = world(Object.fromEntries(files), { GLOBAL_KNOWLEDGE_MAX_DOCS: '2000' });
    globalOf(drive);
    expect(drive.downloads()).toHaveLength(1100);
    globalOf(drive);
    expect(drive.calls).toEqual([]);
    expect(drive.cache.items.size).toBeLessThan(10);
  });
});

describe('the starter folder and memory', () => {
  test('a starter folder changes no prompt, hides no preset and draws no complaint', () => {
    const drive = world({}, { PRESET: 'Support' });
    drive.settings.MAILROOM_FOLDER_URL = drive.open().createStarterFolder();
    const briefing = drive.open().brief(DRAFTER);
    expect(briefing.global.documents).toEqual([]);
    expect(briefing.about(mail('prices'))).toEqual({
      instructions: expect.objectContaining({ source: 'PRESET support' }),
      documents: [],
      passages: [],
      skills: [],
    });
    expect(complaints(drive)).toEqual([]);
    expect(drive.open().readMemory('categorizer', false)).toBe('');
  });

  test("an edit of memory starts from the owner's latest text, and later runs see it without asking Drive", () => {
    const drive = world();
    expect(drive.open().editMemory('categorizer', () => '- one\n')).toBe(true);
    const knowledge = drive.open();
    expect(knowledge.readMemory('categorizer', false)).toBe('- one\n');
    drive.put('agents/categorizer/memory.md', '- mine\r\n');
    knowledge.editMemory('categorizer', (text) => `${text}- two\n`);
    expect([drive.open().readMemory('categorizer', false), drive.calls]).toEqual(['- mine\n- two\n', []]);
  });

  test("memory is written only on a change, and the owner's own file is not writable", () => {
    const drive = world({ 'agents/categorizer/memory.md': '- mine' });
    drive.open().editMemory('categorizer', (text) => text);
    expect(drive.calls.map(({ method }) => method)).not.toContain('write');
    expect(drive.open().editMemory('categorizer', () => '- ours')).toBe(false);
    expect(drive.open().readMemory('categorizer', true)).toBe('- mine');
  });
});
