import { decodeWords } from 'postal-mime';
import { parseAddresses } from '../../mail/addresses';
import type { Address } from '../../mail/message';

/** Where a message lay in the account that it was exported from. */
export type Place = 'spam' | 'trash' | 'draft' | 'chat' | 'sent';

/**
 * Takeout writes Gmail's own labels in the account's language. Each row is inbox | sent | drafts | bin | spam, with
 * commas between the names that a label has had. English names count in every language.
 */
const LANGUAGES = {
  en: 'inbox | sent, sent mail | draft, drafts, scheduled | trash, bin | spam',
  af: 'inkassie | gestuur, gestuurde pos | konsep, konsepte | asblik | strooipos, gemorspos',
  am: 'ገቢ መልዕክት ሳጥን, የገቢ መልዕክት ሳጥን | የተላከ, የተላኩ | ረቂቅ, ረቂቆች | መጣያ | አይፈለጌ መልዕክት',
  ar: 'البريد الوارد | المرسلة, البريد المرسل, تم الإرسال | مسودة, مسودات, المسودات | المهملات, سلة المهملات | الرسائل غير المرغوب فيها, غير مرغوب فيها',
  az: 'gələnlər, gələnlər qutusu | göndərilənlər, göndərilib | qaralama, qaralamalar | zibil qutusu, zibil, səbət |',
  bg: 'входяща поща, вх. поща | изпратени, изпратена поща | чернова, чернови | кошче | спам',
  bn: 'ইনবক্স | প্রেরিত, পাঠানো হয়েছে | খসড়া, ড্রাফ্ট | ট্র্যাশ, বিন | স্প্যাম',
  ca: "safata d'entrada | enviat, enviats | esborrany, esborranys | paperera | correu brossa",
  cs: 'doručená pošta, doručené | odeslané, odesláno, odeslaná pošta | koncept, koncepty | koš |',
  cy: 'mewnflwch, blwch derbyn | anfonwyd, wedi anfon | drafft, drafftiau | bin sbwriel, sbwriel | sbam',
  da: 'indbakke | sendt, sendte mails | kladde, kladder | papirkurv |',
  de: 'posteingang | gesendet | entwurf, entwürfe | papierkorb, gelöscht |',
  el: 'εισερχόμενα | απεσταλμένα | πρόχειρο, πρόχειρα | κάδος απορριμμάτων, κάδος | ανεπιθύμητα',
  es: 'recibidos, bandeja de entrada | enviado, enviados | borrador, borradores | papelera |',
  et: 'postkast | saadetud, saadetud kirjad | mustand, mustandid | prügikast | rämpspost',
  eu: 'sarrera-ontzia | bidalitakoak, bidalita | zirriborroa, zirriborroak | zaborrontzia, paperontzia | spama',
  fa: 'صندوق ورودی | ارسال شده, ارسالی | پیش نویس, پیش نویس ها | حذف شده ها, سطل زباله | هرزنامه',
  fi: 'postilaatikko | lähetetyt, lähetetyt viestit | luonnos, luonnokset | roskakori | roskaposti',
  fil: 'inbox | naipadala, ipinadala | mga draft | basurahan |',
  fr: 'boîte de réception | envoyé, envoyés, messages envoyés | brouillon, brouillons | corbeille | pourriel',
  gl: 'caixa de entrada | enviado, enviados | borrador, borradores | papeleira, lixo |',
  gu: 'ઇનબોક્સ, ઇનબૉક્સ | મોકલેલ, મોકલેલા | ડ્રાફ્ટ, ડ્રાફ્ટ્સ | ટ્રેશ, કચરાપેટી | સ્પામ',
  he: 'דואר נכנס, תיבת דואר נכנס | נשלח, דואר יוצא | טיוטה, טיוטות | אשפה | ספאם, דואר זבל',
  hi: 'इनबॉक्स | भेजे गए, भेजा गया, भेजी गई मेल | ड्राफ़्ट, ड्राफ्ट | ट्रैश, बिन | स्पैम',
  hr: 'pristigla pošta | poslano, poslana pošta | skica, skice, nedovršene poruke | otpad, smeće | neželjena pošta',
  hu: 'beérkező levelek | elküldve, elküldött, elküldött levelek | piszkozat, piszkozatok | kuka | levélszemét',
  hy: 'մուտքի, մուտքի արկղ | ուղարկված | սևագիր, սևագրեր | աղբարկղ | սպամ, լցոն',
  id: 'kotak masuk | terkirim, surat terkirim | draf | sampah, tong sampah |',
  is: 'pósthólf, innhólf | sendur póstur | drög | rusl, ruslafata | ruslpóstur',
  it: 'posta in arrivo | inviati, posta inviata | bozza, bozze | cestino |',
  ja: '受信トレイ | 送信済み, 送信済みメール | 下書き | ゴミ箱 | 迷惑メール',
  ka: 'შემოსულები | გაგზავნილი, გაგზავნილები | მონახაზი, მონახაზები | წაშლილები, ურნა | სპამი',
  km: 'ប្រអប់ទទួល | បានផ្ញើ | សេចក្ដីព្រាង, សេចក្តីព្រាង | ធុងសំរាម | សារឥតបានការ',
  kn: 'ಇನ್ಬಾಕ್ಸ್ | ಕಳುಹಿಸಲಾಗಿದೆ | ಡ್ರಾಫ್ಟ್, ಡ್ರಾಫ್ಟ್ಗಳು | ಅನುಪಯುಕ್ತ | ಸ್ಪ್ಯಾಮ್',
  ko: '받은편지함 | 보낸편지함 | 임시보관함 | 휴지통 | 스팸, 스팸함',
  lo: 'ກ່ອງຂາເຂົ້າ, ອິນບັອກ | ສົ່ງແລ້ວ | ສະບັບຮ່າງ | ຖັງຂີ້ເຫຍື້ອ | ສະແປມ',
  lt: 'gautieji | išsiųsta, išsiųsti, išsiųsti laiškai | juodraštis, juodraščiai | šiukšliadėžė, šiukšlinė | šlamštas',
  lv: 'iesūtne | nosūtītie, nosūtītās, nosūtītās vēstules | melnraksts, melnraksti | miskaste, atkritne | mēstules',
  ml: 'ഇൻബോക്സ് | അയച്ചവ, അയച്ചു | ഡ്രാഫ്റ്റ്, ഡ്രാഫ്റ്റുകൾ | ട്രാഷ് | സ്പാം',
  mn: 'ирсэн имэйл | илгээсэн | ноорог | хогийн сав | спам',
  mr: 'इनबॉक्स | पाठवलेले, पाठविलेले | मसुदा, मसुदे | कचरा, कचरापेटी, ट्रॅश | स्पॅम',
  ms: 'peti masuk | dihantar, mel dihantar | draf | sampah |',
  my: 'ဝင်စာ | ပို့ပြီး | မူကြမ်း, မူကြမ်းများ | အမှိုက်ပုံး | စပမ်း',
  ne: 'इनबक्स | पठाइएको | मस्यौदा, ड्राफ्टहरू | रद्दीटोकरी, ट्र्यास | स्प्याम',
  nl: 'inbox, postvak in | verzonden, verzonden berichten | concepten | prullenbak |',
  no: 'innboks | sendt, sendt e-post | utkast | papirkurv, papirkurven | søppelpost',
  pl: 'odebrane | wysłane | wersja robocza, wersje robocze | kosz |',
  pt: 'caixa de entrada | enviado, enviados, e-mails enviados, correio enviado | rascunho, rascunhos | lixeira, lixo, caixote do lixo |',
  ro: 'mesaje primite | trimise, mesaje trimise | ciornă, ciorne, mesaje nefinalizate | coș de gunoi, coş de gunoi |',
  ru: 'входящие | отправленные | черновик, черновики | корзина | спам',
  si: 'එන ලිපි | යැවූ | කෙටුම්පත, කෙටුම්පත් | කුණු කූඩය | අයාචිත තැපැල්',
  sk: 'doručené, doručená pošta | odoslané, odoslaná pošta | koncept, koncepty | kôš |',
  sl: 'prejeto | poslano, poslana pošta | osnutek, osnutki | smetnjak, koš | vsiljena pošta, neželena pošta',
  sr: 'примљене | послате, послато | недовршене, недовршене поруке | отпад | непожељне, непожељна пошта',
  sv: 'inkorg, inkorgen | skickat, skickade | utkast | papperskorg, papperskorgen | skräppost',
  sw: 'kikasha | zilizotumwa, imetumwa | rasimu | tupio | barua taka, taka',
  ta: 'இன்பாக்ஸ் | அனுப்பியவை, அனுப்பிய அஞ்சல் | வரைவு, வரைவுகள் | நீக்கியவை, குப்பை | ஸ்பேம்',
  te: 'ఇన్బాక్స్ | పంపినవి, పంపబడినవి | డ్రాఫ్ట్లు, చిత్తుప్రతులు | ట్రాష్ | స్పామ్',
  th: 'กล่องจดหมาย | ส่งแล้ว, จดหมายที่ส่งแล้ว | ร่างจดหมาย, ฉบับร่าง | ถังขยะ | จดหมายขยะ, สแปม',
  tr: 'gelen kutusu | gönderildi, gönderilenler, gönderilmiş postalar | taslak, taslaklar | çöp kutusu |',
  uk: 'вхідні | надіслані | чернетка, чернетки | кошик | спам',
  ur: 'ان باکس | ارسال کردہ, بھیجی گئی | ڈرافٹ, ڈرافٹس, مسودے | کوڑے دان, ردی کی ٹوکری | سپام, اسپام',
  vi: 'hộp thư đến | đã gửi, thư đã gửi | thư nháp, bản nháp | thùng rác | thư rác',
  zh: '收件箱, 收件匣 | 已发邮件, 已发送, 寄件備份, 已傳送, 已寄出 | 草稿 | 已删除邮件, 回收站, 垃圾桶 | 垃圾邮件, 垃圾郵件',
  zu: 'ibhokisi lokungenayo | okuthunyelwe | okusalungiswa | udoti | ugaxekile',
};
const CHAT = 'chat, chats, tchat, czat, xat, xats, чат, чаты, チャット, 聊天, 即時通訊, 채팅';
const ENGLISH_STATES = ['archived', 'opened', 'unread', 'important', 'starred'];
/** The first that matches wins. */
const PLACES: Place[] = ['spam', 'trash', 'draft', 'chat', 'sent'];

/** Spaces, joiners, direction marks and Arabic vowel signs vary between versions of a name. */
function comparable(label: string): string {
  return label
    .normalize('NFC')
    .toLowerCase()
    .replace(/’/g, "'")
    .replace(/[\s\p{Cf}]|[\u064b-\u0652]/gu, '');
}

const namesIn = (cell = ''): string[] => cell.split(',').map(comparable).filter(Boolean);

const NAMES = Object.values(LANGUAGES).map((row) => {
  const [inbox = [], sent = [], draft = [], trash = [], spam = []] = row.split('|').map(namesIn);
  return { inbox, sent, draft, trash, spam, chat: namesIn(CHAT) };
});

export interface Filing {
  place?: Place;
  /** Whether any label is one of Gmail's own, in a language of the table. */
  isLanguageKnown: boolean;
}

/** Reads a decoded X-Gmail-Labels header. Every other label is dropped, so that all the mail is sorted afresh. */
function filingOf(header: string): Filing {
  const labels = new Set((header.match(/\s*"[^"]*"|[^,]+/g) ?? []).map(comparable));
  const has = (names: string[]): boolean => names.some((name) => labels.has(name));
  // The inbox's name tells the language, and then another language's word for the bin is a label of the owner's.
  const spoken = NAMES.filter(({ inbox }) => has(inbox));
  const languages = spoken.length > 0 ? [...spoken, ...NAMES.slice(0, 1)] : NAMES;
  const place = PLACES.find((each) => languages.some((names) => has(names[each])));
  // "Spam" and "Chat" are the same in most languages, so they tell nothing.
  const isTelling = place !== undefined && place !== 'spam' && place !== 'chat';
  return { place, isLanguageKnown: spoken.length > 0 || isTelling || has(ENGLISH_STATES) };
}

/** What the headers say about where a message belongs. */
export interface Envelope extends Partial<Filing> {
  from?: Address;
  recipients: Address[];
  deliveredTo?: string;
  subject: string;
  /** Epoch milliseconds; undefined when no header gives a believable one. */
  date?: number;
  messageId?: string;
  references: string[];
  /** Gmail's own thread id, in a Takeout. */
  gmailThread?: string;
}

const MAIL_HEADERS = ['from', 'to', 'subject', 'date', 'message-id', 'received', 'content-type', 'mime-version'];
const EARLIEST_DATE = Date.UTC(1980, 0, 1);
/** Far enough ahead for a wrong clock, and near enough to keep the oldest mail inside the age limits. */
const YEARS_AHEAD_MS = 5 * 365 * 86_400_000;

function parseHeaders(head: Buffer): Map<string, string> {
  const text = head.toString('latin1');
  const end = text.search(/\n\r?\n/);
  const headers = new Map<string, string>();
  for (const field of text.slice(0, end < 0 ? undefined : end).split(/\n(?![ \t])/)) {
    const name = /^([!-9;-~]+)[ \t]*:/.exec(field);
    const key = name?.[1]?.toLowerCase();
    if (!name || !key || headers.has(key)) continue;
    const value = Buffer.from(field.slice(name[0].length), 'latin1').toString();
    headers.set(key, value.replace(/\r?\n/g, '').trim());
  }
  return headers;
}

function messageIds(header = ''): string[] {
  return header.match(/<[^<>\s]+>/g) ?? [];
}

function parseDate(text = ''): number | undefined {
  const bare = text.replace(/\([^()]*\)/g, '').trim();
  if (!/\d:\d\d|\d{4}/.test(bare)) return undefined;
  const hasZone = /\s[+-]\d\d:?\d\d\b|:\d\d[+-]\d\d|\dZ$|\b(GMT|UTC?|[ECMP][SD]T)\b/i.test(bare);
  // Without a zone that JavaScript knows, the result would depend on this computer's own.
  const date = Date.parse(
    hasZone ? bare : `${bare.replace(/\s(?![AP]M)[A-Z]{1,5}$/, '').replace(/(\d)T(\d)/, '$1 $2')} GMT`,
  );
  return date >= EARLIEST_DATE && date <= Date.now() + YEARS_AHEAD_MS ? date : undefined;
}

/** Undefined when the bytes do not start with mail headers. */
export function readEnvelope(head: Buffer, separator = ''): Envelope | undefined {
  const headers = parseHeaders(head);
  if (!MAIL_HEADERS.some((name) => headers.has(name))) return undefined;
  const gmailLabels = headers.get('x-gmail-labels');
  return {
    from: parseAddresses(headers.get('from'))[0],
    recipients: [...parseAddresses(headers.get('to')), ...parseAddresses(headers.get('cc'))],
    deliveredTo: parseAddresses(headers.get('delivered-to'))[0]?.email,
    subject: decodeWords(headers.get('subject') ?? ''),
    date:
      parseDate(headers.get('date')) ??
      parseDate(headers.get('received')?.split(';').at(-1)) ??
      parseDate(separator.replace(/^From \S*/, '')),
    messageId: messageIds(headers.get('message-id'))[0],
    references: [...messageIds(headers.get('references')), ...messageIds(headers.get('in-reply-to'))],
    gmailThread: headers.get('x-gm-thrid') || undefined,
    ...(gmailLabels && filingOf(decodeWords(gmailLabels))),
  };
}
