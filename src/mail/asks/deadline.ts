import { ownSentences } from '../own-words';
import { type Cues, fold, hasCue } from '../wording';

const DEADLINE: Cues = [
  /\b(?:by|before|until|till|due(?: on| by)?) (?:the |this |next )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|tue|wed|thu|fri)\b|today|tonight|tomorrow|noon|midnight|eo[dwm]\b|cob\b|end of|close of business)/,
  /\b(?:by|before|until|till|due(?: on| by)?) (?:the )?(?:\d{1,2}(?:st|nd|rd|th|:\d\d| ?[ap]\.?m\b|\/\d)|\d{4}-\d\d|(?:\d{1,2} )?(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b)/,
  /(?<!\bno )\b(?:deadline|due date)\b|\b(?:no later than|at the latest|asap|as soon as possible|overdue|expires? (?:on|in|today|tomorrow))\b|\b(?:within|due in) (?:the next )?\w+ (?:business |working )?(?:hours|days|weeks)\b/,
  /\bbis (?:zum |spatestens |nachsten |diesen )?(?:\d{1,2}(?:\.|:\d| uhr)|ende\b|heute|morgen (?:fruh|mittag|abend)|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)|. bis morgen\b|\b(?:spatestens|\w{0,12}frist|fallig|innerhalb von \w+ (?:tagen|stunden|wochen))\b/,
  /\b(?:avant|d'ici) (?:le \d|la fin|demain|ce soir|midi|\d|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)|\b(?:au plus tard|date limite|echeance|des que possible|sous \d+ (?:jours|heures))\b/,
  /\b(?:antes del?|para el|hasta el) (?:dia |proximo |las )?(?:\d|manana|fin|lunes|martes|miercoles|jueves|viernes|sabado|domingo)|\b(?:a mas tardar|fecha limite|plazo|vence|vencimiento|lo antes posible|cuanto antes)\b/,
  /\bentro (?:il |le )?(?:\d|domani|oggi|fine|\w+di\b)|\bate (?:o )?(?:dia \d|\d|segunda|terca|quarta|quinta|sexta)|\b(?:scadenza|prazo|uiterlijk)\b/,
  /までに|期限|締め?切|〆切|期日|至急|(?:本日|今日|今週|今月|明日)中|截止|最迟|尽快|[日号天周][一二三四五]?之?前(?:回复|提交|完成|付|发|确认)/,
];

export function hasDeadline(text: string): boolean {
  return ownSentences(text).some((sentence) => hasCue(fold(sentence), DEADLINE));
}
