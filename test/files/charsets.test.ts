import { encode } from 'iconv-lite';
import { sandbox } from '../support/account';

function attached(content) {
  const mail = { text: 'See the attached.', attachments: [{ filename: 'a.csv', mimeType: 'text/csv', content }] };
  return sandbox().receive(mail).run().modelCalls[0].emails[0].attachments[0];
}

function promptWith(content) {
  const account = sandbox();
  const root = account.drive.addFolder('Mailroom');
  account.drive.addFile({ name: 'a.csv', parent: account.drive.addFolder('knowledge', root.id).id, content });
  return account.set({ MAILROOM_FOLDER_URL: root.url }).receive({}).run().modelCalls[0].user;
}

test.each([
  ['GBK', '姓名,金额\n张三,500\n李四,300'],
  ['GBK', '请在本周五之前确认订单，并告知我们发货时间。'],
  ['EUC-KR', '이름,금액\n김민수,500\n박지영,300'],
  ['EUC-KR', '금요일까지 주문을 확인해 주시기 바랍니다.'],
  ['windows-1251', 'Товар;Цена\nСтол;500\nЛампа;30'],
  ['windows-1251', 'Просим подтвердить заказ до пятницы и оплатить счет.'],
  ['KOI8-R', 'Просим подтвердить заказ до пятницы и оплатить счет.'],
  ['windows-1250', 'Proszę o potwierdzenie zamówienia do piątku. Razem 500 zł.'],
  ['windows-1250', 'Jméno;Částka\nJiří Dvořák;500'],
  ['windows-1250', 'Kérjük, erősítse meg a rendelést hétfőig.'],
  ['windows-1250', 'Vă rugăm să confirmaţi comanda şi factura.'],
  ['windows-1250', 'Ime;Iznos\nIvan Kovačević;500'],
  ['windows-1254', 'Siparişi cuma gününe kadar onaylayınız. Teşekkürler, saygılarımla.'],
  ['Shift_JIS', '名前,金額\n山田太郎,500'],
  ['Shift_JIS', 'ご注文はいつですか。ﾃｽﾄです。'],
  ['windows-1252', 'Où est le cœur ? « À bientôt », 1ère année, brûlé, 5 m³ à 3 €.'],
  ['windows-1252', 'Søren;Michèle;José Muñoz;Šimon;Niccolò;£5;½'],
  ['windows-1252', 'La sede è a Košice, ed è aperta. Kruševo læser.'],
  ['windows-1252', '¿Cuándo? Informações: não, irmã, você, nºs 1 e 2.'],
  ['windows-1252', 'Þú þýðir á Alþingi. Tõlge: öö, jäääär.'],
])('%s that is not declared is read: %s', (charset, text) => {
  expect(attached(encode(text, charset)).text).toBe(text);
  expect(promptWith(encode(text, charset))).toContain(text);
});

test.each([
  ['GBK', 'id,city\n1,北京'],
  ['Big5', '姓名,金額\n張三,500'],
  ['EUC-JP', 'ご注文はいつですか'],
  ['windows-1253', 'Είδος;Τιμή\nΤσάι;5'],
  ['windows-1255', 'שם,סכום\nדוד,500'],
  ['windows-1256', 'يرجى تأكيد الطلب قبل يوم الجمعة'],
  ['windows-874', 'กรุณายืนยันคำสั่งซื้อภายในวันศุกร์'],
])('%s that cannot be told is unread: %s', (charset, text) => {
  expect(attached(encode(text, charset))).toEqual({ name: 'a.csv', unread: 'It is not text in a known encoding.' });
  expect(promptWith(encode(text, charset))).not.toContain('a.csv');
});
