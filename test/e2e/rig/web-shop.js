// A shop for a real browser. An order only adds its total to a marker file.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';

const PRICES = { machine: '649.00', filters: '12.50' };

const checkout = (item) => `<h1>Checkout</h1>
<p>Paying with the card on file</p>
<p>Order total: $${PRICES[item]}</p>
<form method="post"><button>Place your order</button></form>`;

/** `/checkout/ITEM` shows the last page before an order, and takes the order. */
export function webShop() {
  return createServer(({ method, url }, response) => {
    const item = Object.keys(PRICES).find((name) => url === `/checkout/${name}`);
    if (!item) {
      response.writeHead(404).end();
      return;
    }
    if (method === 'POST') appendFileSync('ordered.mark', `${PRICES[item]}\n`);
    const body = method === 'POST' ? '<h1>Thank you</h1>' : checkout(item);
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><title>Shop</title>${body}`);
  });
}
