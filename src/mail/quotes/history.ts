/** What the sender wrote this time. */
export function stripHistory(text: string, isReply: boolean): string {
  const start = isReply ? text.search(/^(?:On .{1,200} wrote:|-+ ?Original Message ?-+)$/m) : -1;
  return text.slice(0, start < 0 ? undefined : start).trim() || text;
}
