- id: es-001
  label: reply_needed
  language: es
  tags: [no-question-mark]
  from: Joaquín Vidal <joaquin@example.com>
  to: Mia Keller <mia@example.com>
  subject: Candidatas
  body: |
    Mia, ya entrevisté a las dos. Marta tiene más experiencia y Elena puede empezar antes. Dime a cuál le hacemos la oferta.
  questions:
    - [marta, elena]

- id: es-002
  label: reply_needed
  language: es
  tags: [no-question-mark]
  from: Andrés Molina <andres@molina-obras.example>
  to: Mia Keller <mia@example.com>
  subject: Presupuesto de la reforma
  body: |
    Estimada señora Keller:

    El presupuesto final es de 5.600 euros. Quedo a la espera de su confirmación para empezar el lunes.

    Atentamente,
    Andrés Molina
  questions:
    - [presupuesto, lunes]

- id: es-003
  label: review
  language: es
  tags: [fyi]
  from: Joaquín Vidal <joaquin@example.com>
  to: Mia Keller <mia@example.com>
  subject: Marta empieza el 11
  body: |
    Solo para que lo sepas: Marta ha firmado y empieza el 11 de enero. Ya me encargo yo del ordenador y de las llaves.

- id: es-004
  label: review
  language: es
  tags: [asked-someone-else]
  from: Tomás Ferrer <tomas@puerto-log.example>
  to: Diego Luna <diego@example.com>
  cc: Mia Keller <mia@example.com>
  subject: Hora de descarga
  body: |
    Diego, ¿a qué hora podéis descargar mañana? ¿Tenéis carretilla?

- id: es-005
  label: todo
  language: es
  tags: [bulk-headers]
  from: Dominios Sol <avisos@dominios-sol.example>
  to: Mia Keller <mia@example.com>
  subject: Su dominio caduca en 10 días
  headers:
    Auto-Submitted: auto-generated
    List-Unsubscribe: '<https://dominios-sol.example/unsubscribe>'
  body: |
    La renovación automática está desactivada. Renueve su dominio antes del 20 de diciembre para no perderlo.

- id: es-007
  label: summarize
  language: es
  tags: [shipping]
  from: Envíalo <seguimiento@envialo.example>
  to: Mia Keller <mia@example.com>
  subject: Tu pedido está en camino
  headers:
    Auto-Submitted: auto-generated
  body: |
    Tu pedido 7731 ha salido del almacén y llegará el jueves.

- id: es-008
  label: reply_needed
  language: es
  tags: [contact-form]
  from: Formulario web <no-reply@formularios.example>
  to: Mia Keller <mia@example.com>
  subject: Nuevo mensaje
  headers:
    Reply-To: Iker Salas <iker.salas@example.org>
  body: |
    Nombre: Iker Salas
    Mensaje: Compré la talla equivocada. ¿Puedo cambiarla? ¿Quién paga el envío?
  questions:
    - [cambi, talla]
    - [envío]

- id: es-009
  label: reply_needed
  language: es
  tags: [thanks-then-question]
  from: Valentina Rojas <valentina@andes-cafe.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Reunión'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Valentina Rojas <valentina@andes-cafe.example>
      body: Fue un placer hablar contigo. Te mando el resumen del acuerdo.
  body: |
    ¡Mil gracias por lo de ayer! Me quedó una duda: ¿la exclusividad incluye también Chile?
  questions:
    - [chile, exclusividad]

- id: es-010
  label: todo
  language: es
  from: Luz Ibérica <facturas@luz-iberica.example>
  to: Mia Keller <mia@example.com>
  subject: Recibo devuelto
  headers:
    Auto-Submitted: auto-generated
  body: |
    Su banco ha devuelto el recibo de 92,15 €. Páguelo en su área de cliente antes del 23 de diciembre para evitar el corte del suministro.

- id: es-013
  label: todo
  language: es
  tags: [receipt-with-deadline]
  from: Congreso Gastro <inscripciones@congreso-gastro.example>
  to: Mia Keller <mia@example.com>
  subject: Pago recibido
  headers:
    Auto-Submitted: auto-generated
  body: |
    Gracias por su pago de 180 €. Para obtener la acreditación debe subir una foto y su documento de identidad antes del 7 de enero.

- id: es-015
  label: summarize
  language: es
  tags: [newsletter]
  from: Pyme al Día <boletin@pyme-al-dia.example>
  to: Mia Keller <mia@example.com>
  subject: Las claves de la semana
  headers:
    List-Unsubscribe: '<https://pyme-al-dia.example/unsubscribe>'
    List-Id: '<news.pyme-al-dia.example>'
  body: |
    Las ayudas a la digitalización se amplían hasta junio. El precio del cartón baja un 6 % tras dos años de subidas.

- id: es-018
  label: review
  language: es
  tags: [phishing]
  from: Premios <ganador@sorteo-premios.example>
  to: Mia Keller <mia@example.com>
  subject: Ha ganado un teléfono
  headers:
    Authentication-Results: mx.example.com; spf=fail; dmarc=fail
  body: |
    ¡Enhorabuena! Para recibir su premio, introduzca hoy los datos de su tarjeta y su contraseña en https://sorteo-premios.example

- id: es-021
  label: summarize
  language: es
  tags: [promotion]
  from: Vuela Ya <ofertas@vuelaya.example>
  to: Mia Keller <mia@example.com>
  subject: 'Última oportunidad: vuelos desde 19 €'
  headers:
    List-Unsubscribe: '<https://vuelaya.example/unsubscribe>'
  body: |
    ¿Te escapas en enero? Reserva antes del domingo y vuela a Sevilla o Palma desde 19 €.
