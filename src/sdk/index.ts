export * from '../core/agent';
export * from '../core/batches';
export * from '../core/cards';
export { type Config, defineConfig } from '../core/config';
export * from '../core/correspondents';
export * from '../core/due-dates';
export * from '../core/effect-type';
export * from '../core/effects';
export {
  attempt,
  type ErrorCode,
  existing,
  failure,
  hasCode,
  isAboutOneItem,
  MailroomError,
  quotaReached,
  type Result,
  success,
  unwrap,
} from '../core/errors';
export { essence, fingerprint } from '../core/fingerprint';
export { foldLabelName } from '../core/labels';
export { byteLength } from '../core/ledger';
export { chunked, groupBy, last, lazy, unique, without, zip } from '../core/lists';
export * from '../core/look-ups';
export * from '../core/mail-time';
export * from '../core/matters';
export { lessonsThatFit, rememberAll, rememberList } from '../core/memory';
export type { Needs } from '../core/needs';
export * from '../core/notices';
export * from '../core/outside-effects';
export type {
  AgentKnowledge,
  AgentProfile,
  Briefing,
  Column,
  Document,
  GlobalKnowledge,
  PathPiece,
  Presets,
  StarterFiles,
} from '../core/ports/knowledge';
export type { MailReader, MessageRef, MessageStub, Search } from '../core/ports/mailbox';
export type { Model, Question } from '../core/ports/model';
export type { HttpRequest, HttpResponse } from '../core/ports/platform';
export {
  documentsLayer,
  emailLayer,
  knowledgeLayers,
  type Layer,
  layer,
  MAIL_IS_DATA,
  type Prompt,
  promptText,
  retrievedLayers,
} from '../core/prompt';
export type { Intent } from '../core/records';
export * from '../core/rules';
export { agentSettings, agentSwitches } from '../core/settings/agent-settings';
export {
  advanced,
  choice,
  driveLink,
  emailAddress,
  flag,
  optional,
  secret,
  text,
  titled,
  wholeNumber,
} from '../core/settings/kinds';
export type { Setting, Settings } from '../core/settings/setting';
export { parseSetting } from '../core/settings/setting';
export {
  arrivals,
  asArrivals,
  type Change,
  draftHolder,
  holdsDraftBy,
  inOrderOfArrival,
  isOwnersLabelling,
  isRealMail,
  isUntouched,
  labelledBy,
  soleMessageOf,
  type Thread,
} from '../core/thread';
export {
  addDays,
  DAY,
  formatDate,
  formatDay,
  formatMoment,
  HOUR,
  instantOf,
  localTime,
  MINUTE,
  parseClock,
  type Schedule,
  weekdayOf,
} from '../core/time';
export { afterWorkingDays, freeTimes, type Period, type WorkingHours, workingTimeSettings } from '../core/working-time';
export * from '../drafting';
export {
  datedLesson,
  isInDomain,
  type Lesson,
  lastThatFit,
  lessonsIn,
  organisationOf,
  toLesson,
} from '../knowledge/lessons';
export { topicOf } from '../knowledge/topic';
export { searchWordsOf } from '../knowledge/words';
export { displayAddress, parseAddresses } from '../mail/addresses';
export { type Ask, asksIn, asksOfOwner, findAsks, hasDeadline, namesPerson } from '../mail/asks';
export * from '../mail/attachments';
export {
  type Automation,
  automationOf,
  BULK,
  dependsOnHistory,
  failedRecipients,
  isForged,
  isFromPerson,
  listIdOf,
  MACHINE_WRITTEN,
  PUBLISHER_MAILBOX,
  takesNoReplies,
} from '../mail/automation';
export { isBroadcast, isFromPublisher } from '../mail/broadcast';
export * from '../mail/excerpt';
export { daysMeant, type Fact, findFacts, readingsOf, supportIn } from '../mail/facts';
export { escapeHtml, htmlToText, textToHtml } from '../mail/html';
export { type Language, languageOf } from '../mail/language';
export type { Address, Attachment, Link, Message, Owner } from '../mail/message';
export { textsOf, unlinked, withoutLiveLinks, withSourcedLinks } from '../mail/model-text';
export { ownSentences } from '../mail/own-words';
export {
  addressedAs,
  firstNameOf,
  isMailroomMail,
  isOwnAddress,
  isWrittenByOwner,
  outsiders,
  speakerOf,
  threadLink,
} from '../mail/owner';
export { allTookPart, emailsOf, visibleTo } from '../mail/parties';
export { greetedIn, languageToAnswer, withoutGreeting, writeLetter } from '../mail/phrases';
export { readsLikePitch } from '../mail/pitch';
export { isQuoted } from '../mail/quotes/history';
export { type Envelope, followUpEnvelope, replyEnvelope } from '../mail/recipients';
export {
  asksOwner,
  confirmsReceipt,
  haveSameAuthor,
  isAnswered,
  isPostscript,
  likeliestRequest,
  messageToAnswer,
  openRequestsIn,
  unansweredMessages,
  withdraws,
} from '../mail/requests';
export { isForwardSubject } from '../mail/subject';
export {
  type Cues,
  clip,
  condense,
  countCues,
  fold,
  hasCue,
  linesOf,
  sentencesOf,
  withoutLinks,
  wordsOf,
} from '../mail/text';
export { type UnsubscribeOffer, unsubscribeOffer } from '../mail/unsubscribe';
export { askAboutEach } from '../models/each';
export * from './between-agents';
export { defineAgent } from './define-agent';
