title: {en: MoySklad, ru: МойСклад}
summary:
  en: Find an order's status and total, and a product's price.
  ru: Статус и сумма заказа, цена товара.
fields:
  address:
    label: {en: "The API's address", ru: "Адрес API"}
    example: https://api.moysklad.ru
    default: https://api.moysklad.ru
secrets:
  MOYSKLAD_TOKEN: {en: an access token for the JSON API, ru: токен доступа к JSON API}
auth:
  moysklad: {type: bearer, token: "{secret.MOYSKLAD_TOKEN}"}
variables:
  order_number:
    description: {en: "The order's number", ru: Номер заказа}
    type: text
  product: {description: {en: "The product's name", ru: Название товара}, type: text}
  order_status: {type: text}
  order_total: {type: number, divide_by: 100}
  found_product: {type: text}
  price: {type: number, divide_by: 100}
requests:
  FIND_ORDER:
    prompt: {en: "Look the order up. Its total is {order_total}.", ru: "Найди заказ. Его сумма: {order_total}."}
    url: <<address>>/api/remap/1.2/entity/customerorder
    auth: moysklad
    headers: {Accept: "application/json;charset=utf-8", Accept-Encoding: gzip}
    escape: {";": "\\;"}
    params: {filter: "name={order_number}", expand: state, order: "moment,desc", limit: "1"}
    save: {order_status: rows.0.state.name, order_total: rows.0.sum}
    show: [rows.0.state.name, errors.0.error]
    failed_phrase: {empty: {en: "I can't find that order.", ru: Такого заказа нет.}}
  FIND_PRODUCT:
    prompt: {en: "Look the product up. It costs {price}.", ru: "Найди товар. Он стоит {price}."}
    url: <<address>>/api/remap/1.2/entity/product
    auth: moysklad
    headers: {Accept: "application/json;charset=utf-8", Accept-Encoding: gzip}
    escape: {";": "\\;"}
    params: {filter: "name~{product}", limit: "1"}
    save: {found_product: rows.0.name, price: rows.0.salePrices.0.value}
    show: [rows.0.name, errors.0.error]
    failed_phrase: {empty: {en: "I can't find that product.", ru: Такого товара нет.}}
