import { lazy } from './lists';
import { ownSentences } from './own-words';
import { withoutLinks, wordsOf } from './text';

export type Language = 'en' | 'de' | 'fr' | 'es' | 'it' | 'pt' | 'nl' | 'ja' | 'zh';

/** The commonest words of mail. One that several languages share counts for less in each. */
const COMMON_WORDS: [Language, string][] = [
  [
    'en',
    `the a an and or of to in on at for with from by is are was were be been it this that these i you we they he she me my
    your our us not no yes do does did can could would will should have has had what when where how who which why if but
    so as about please thanks thank dear regards hello see let know send get need just all any there here good great
    sounds works tomorrow today attached invoice monday tuesday wednesday thursday friday am also next week free`,
  ],
  [
    'de',
    `der die das den dem des ein eine einen einem und oder von zu zum zur in im am an auf für mit bei bis um aus ist sind
    war wird es ich du sie wir ihr mir mich dir dich uns ihnen ihre mein meine nicht kein ja nein kann kannst können
    könnten habe hast hat haben was wann wo wie wer warum wenn aber auch noch schon dass so also bitte danke dank vielen
    hallo liebe lieber geehrte geehrter grüße guten gut gerne passt morgen heute anbei rechnung termin alles klar montag
    dienstag mittwoch donnerstag freitag`,
  ],
  [
    'fr',
    `le la les l un une des du de d et ou à au aux en dans sur pour avec par est sont c ce cette ça je j tu il on nous vous
    me moi te toi mon ma mes votre vos notre ne n pas oui non peux pouvez pourriez ai as a avez êtes es que qu qui quand
    où comment quel quelle si mais très bien merci bonjour salut cher chère cordialement plaît demain facture accord
    parfait bonne lundi mardi mercredi jeudi vendredi`,
  ],
  [
    'es',
    `el la los las un una de del y o a al en para por con es son está estás este esta eso yo tú usted me te se lo le nos mi
    tu su no sí puedes puede podrías podemos tengo tienes he hay que qué cuándo dónde cómo cuál si pero muy bien gracias
    muchas hola estimado estimada saludos favor buenos buenas días mañana hoy factura reunión perfecto vale lunes martes
    miércoles jueves viernes`,
  ],
  [
    'it',
    `il lo la le gli i l un una di del della e è o a al alla in nel per con da sono questo questa io tu mi ti ci si mio tuo
    non sì puoi può potresti ho hai ha che quando dove come se ma molto bene va grazie mille ciao buongiorno gentile
    saluti favore domani oggi fattura anche lunedì martedì mercoledì giovedì venerdì`,
  ],
  [
    'pt',
    `o a os as um uma de do da dos e é ou ao em no na para por com são está este esta isso eu você me se meu minha seu sua
    não sim pode poderia podemos tenho tem que quando onde como qual mas muito bem obrigado obrigada olá oi prezado bom
    dia favor amanhã hoje fatura reunião tudo até segunda terça quarta quinta sexta feira`,
  ],
  [
    'nl',
    `de het een en of van te in op aan voor met bij om naar is zijn was dit dat die ik je jij u we wij me mij mijn uw ons
    niet geen ja nee kan kun kunt kunnen heb heeft wat wanneer waar hoe als maar ook nog er graag bedankt dank hoi hallo
    beste groet groeten goed morgen vandaag factuur even maandag dinsdag woensdag donderdag vrijdag`,
  ],
];

const OWN_LETTERS: Partial<Record<Language, RegExp>> = { de: /[ßäö]/, fr: /[œêîû]/, es: /[ñ¿¡]/, pt: /[ãõ]/ };
const OTHER_LETTERS = /[åæøąęłśżčřěšžőűğışțđ\u0370-\u06ff\uac00-\ud7af]/;

/** The opening is enough, and keeps an unrecognised footer from outvoting the message. */
const SAMPLE_CHARS = 500;

const vocabularies = lazy(() => COMMON_WORDS.map(([language, words]) => [language, new Set(wordsOf(words))] as const));

function byWords(text: string): Language | undefined {
  const scores = new Map(vocabularies().map(([language]) => [language, OWN_LETTERS[language]?.test(text) ? 0.75 : 0]));
  const words = wordsOf(text);
  for (const word of words) {
    const speakers = vocabularies().filter(([, vocabulary]) => vocabulary.has(word));
    for (const [language] of speakers) scores.set(language, (scores.get(language) ?? 0) + 1 / speakers.length);
  }
  const [best] = [...scores].sort((a, b) => b[1] - a[1]);
  // A language that we do not know still shares the odd short word with one that we do.
  const share = OTHER_LETTERS.test(text) ? 1 / 6 : 1 / 14;
  return best && best[1] >= Math.max(0.5, words.length * share) ? best[0] : undefined;
}

function languageOfSample(text: string): Language | undefined {
  const sample = withoutLinks(text).slice(0, SAMPLE_CHARS).normalize('NFKC').toLowerCase();
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const kana = count(/[\u3041-\u30fa]/g);
  const han = count(/[\u4e00-\u9fff]/g);
  if (kana + han > count(/[a-z]+/g)) return kana > han / 10 ? 'ja' : 'zh';
  return byWords(sample.replace(/[\w-]+(?:[.@][\w-]+)+/g, ''));
}

/** The language of the message itself, whatever its signature or footer is in. Undefined when it is none of ours. */
export function languageOf(text: string): Language | undefined {
  const own = ownSentences(text).join(' ');
  // In a word or two ("OK", or a bare forward), the rest of the mail is all there is to go by.
  return languageOfSample(own) ?? (own.length < 20 ? languageOfSample(text) : undefined);
}
