- id: es-006
  label: reply_needed
  language: es
  from: Lucía Navarro <lucia@sabores-sur.example>
  to: Mia Keller <mia@example.com>
  subject: Pedido mínimo
  body: |
    Hola, Mia:

    ¿Cuál es el pedido mínimo? ¿Podéis enviarnos un catálogo?

    Un saludo,
    Lucía
  questions:
    - [mínimo]
    - [catálogo]

- id: es-011
  label: reply_needed
  language: es
  tags: [personal, terse, no-question-mark]
  from: Paloma Ruiz <paloma.ruiz@example.net>
  to: Mia Keller <mia@example.com>
  subject: cena
  body: |
    oye al final vienes a la cena del jueves o no, es para reservar
  questions:
    - [cena, jueves]

- id: es-012
  label: todo
  language: es
  from: Firmalia <noreply@firmalia.example>
  to: Mia Keller <mia@example.com>
  subject: Tiene un documento pendiente de firma
  headers:
    Auto-Submitted: auto-generated
  body: |
    Andrés Molina le ha enviado «Contrato de obra». El enlace caduca en cinco días: https://firmalia.example/f/62

- id: es-014
  label: todo
  language: es
  tags: [task-as-question]
  from: Diego Luna <diego@example.com>
  to: Mia Keller <mia@example.com>
  subject: Fotos del catálogo
  body: |
    Mia, ¿puedes subir las fotos a la carpeta compartida antes del miércoles? No hace falta que contestes, ya las veré allí.

- id: es-016
  label: reply_needed
  language: es
  tags: [stranger]
  from: Rocío Campos <rocio@radio-ribera.example>
  to: Mia Keller <mia@example.com>
  subject: Entrevista
  body: |
    Buenos días:

    Preparo un programa sobre pequeños negocios y una clienta suya me habló de usted. ¿Aceptaría una entrevista por teléfono? ¿Qué día le vendría mejor?

    Rocío Campos
  questions:
    - [entrevista]
    - [día, fecha]

- id: es-017
  label: summarize
  language: es
  tags: [list]
  from: Sergio Blanco <sergio.blanco@example.net>
  to: tenderos@lists.example.org
  subject: '[tenderos] Datáfonos'
  headers:
    List-Id: '<tenderos.lists.example.org>'
    List-Post: '<mailto:tenderos@lists.example.org>'
    Precedence: list
  body: |
    ¿Alguien ha probado los datáfonos sin cuota? El mío me cobra 12 € al mes.

- id: es-019
  label: review
  language: es
  tags: [absence]
  from: Rocío Campos <rocio@radio-ribera.example>
  to: Mia Keller <mia@example.com>
  subject: 'Respuesta automática: Entrevista'
  headers:
    Auto-Submitted: auto-replied
  body: |
    Estaré fuera de la oficina hasta el 7 de enero. Responderé a mi vuelta.

- id: es-020
  label: summarize
  language: es
  tags: [receipt, task-words]
  from: Nubeclara <recibos@nubeclara.example>
  to: Mia Keller <mia@example.com>
  subject: Factura pagada
  headers:
    Auto-Submitted: auto-generated
  body: |
    Hemos cobrado 9,99 € de tu suscripción de diciembre. No tienes que hacer nada.

- id: es-022
  label: reply_needed
  language: es
  tags: [asked-in-cc, no-question-mark]
  from: Tomás Ferrer <tomas@puerto-log.example>
  to: Diego Luna <diego@example.com>
  cc: Mia Keller <mia@example.com>
  subject: Contenedor retenido
  body: |
    Diego, prepara los papeles de aduana.
    Mia, necesito que me confirmes el valor declarado de la mercancía.
  questions:
    - [valor]

- id: es-023
  label: review
  language: es
  tags: [thanks, they-will-act]
  from: Lucía Navarro <lucia@sabores-sur.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Catálogo'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Lucía Navarro <lucia@sabores-sur.example>
      body: Aquí tienes el catálogo.
  body: |
    Recibido, muchas gracias. Lo miro con mi socio y os digo algo en enero.
