declare module 'punycode.js' {
  export function toASCII(domainOrEmail: string): string;
}
