import type { Behaviour } from '../profile.ts';
import { roles, type ServerRow } from './rows.ts';

/** It sets a price or asks someone else to pay, so its sums are not spent. */
const MOVES_NO_MONEY: Behaviour = { type: 'api_write', arguments: { '*': 'none' } };

const STRIPE_PAYMENT: Behaviour = {
  type: 'make_purchase',
  moneyUnit: 'cents',
  // The fee is a part of the amount, and is not added to it.
  arguments: roles({ amount: 'amount amount_to_capture', none: 'application_fee_amount transfer_data metadata' }),
};

/** An operation's id is its HTTP method and the words of its path, as in `PostInvoicesInvoicePay`. */
const STRIPE_OPERATIONS: Readonly<Record<string, Behaviour>> = {
  'Get*': { type: 'read' },
  'Post*Cancel Post*Void Post*Expire': { type: 'api_write' },
  [`PostRefunds Post*Refund Post*Refunds PostPayouts PostTransfers PostTopups PostCharges PostPaymentIntents Post*Capture
    Post*Confirm Post*Pay Post*Reverse Post*Reversals PostTreasuryOutboundPayments PostTreasuryOutboundTransfers
    PostClimateOrders`]: STRIPE_PAYMENT,
  // A subscription's items name their prices, so what it will cost is not in the call.
  'PostSubscriptions PostCustomersCustomerSubscriptions PostSubscriptionSchedules': {
    type: 'make_purchase',
    arguments: { '*': 'none' },
  },
  PostCreditNotes: {
    moneyUnit: 'cents',
    arguments: roles({ amount: 'refund_amount', none: 'amount lines credit_amount' }),
  },
  PostInvoicesInvoiceSend: { type: 'send_email' },
  [`PostPrices* PostProducts* PostPlans* PostCoupons* PostPromotionCodes* PostInvoiceitems* PostInvoices* PostQuotes
    PostPaymentLinks* PostCheckoutSessions* PostTaxRates* PostShippingRates* PostCustomers PostCustomersCustomer
    PostDisputesDispute PostSubscriptionsSubscription*`]: MOVES_NO_MONEY,
  'DeleteSubscriptions*': { type: 'api_write' },
};

// Stripe's own server, and @stripe/agent-toolkit.
export const STRIPE: readonly ServerRow[] = [
  { tools: 'stripe_api_read stripe_api_search stripe_api_details stripe_implementation_planner', type: 'read' },
  {
    tools: 'stripe_api_write stripe_api_execute',
    moneyUnit: 'cents',
    actionArgument: 'stripe_api_operation_id',
    actions: STRIPE_OPERATIONS,
  },
  { tools: 'create_refund', given: 'payment_intent charge', ...STRIPE_PAYMENT },
  { tools: 'create_price', given: 'unit_amount', ...MOVES_NO_MONEY },
  { tools: 'create_coupon', given: 'amount_off percent_off', ...MOVES_NO_MONEY },
  { tools: 'create_invoice create_invoice_item', given: 'customer', ...MOVES_NO_MONEY },
  { tools: 'create_payment_link', given: 'price', type: 'api_write', arguments: roles({ none: 'price quantity' }) },
];

// @paypal/agent-toolkit, which PayPal's server is built on. Its amounts are in whole units.
export const PAYPAL: readonly ServerRow[] = [
  {
    tools: 'create_order',
    given: 'currencyCode',
    type: 'make_purchase',
    // The server works the total out from each item's cost and quantity, and ignores `itemTotal`.
    arguments: roles({ amount: 'itemCost shippingCost', none: 'itemTotal discount shippingAddress' }),
  },
  // The sum of these is in the order, the plan or the dispute, and not in the call.
  { tools: 'pay_order accept_dispute_claim', type: 'make_purchase' },
  {
    tools: 'create_subscription',
    given: 'plan_id',
    type: 'make_purchase',
    arguments: roles({ none: 'shipping_amount' }),
  },
  { tools: 'create_subscription_plan', given: 'billing_cycles product_id', ...MOVES_NO_MONEY },
  { tools: 'update_plan', given: 'setup_fee payment_failure_threshold', ...MOVES_NO_MONEY },
  {
    tools: 'update_subscription',
    given: 'subscription_id',
    type: 'api_write',
    arguments: roles({ none: 'shipping_amount outstanding_balance fixed_price' }),
  },
  {
    tools: 'create_invoice',
    given: 'primary_recipients',
    type: 'api_write',
    arguments: roles({ recipient: 'primary_recipients.billing_info.email_address', none: '*' }),
  },
  {
    tools: 'send_invoice send_invoice_reminder',
    given: 'invoice_id',
    type: 'send_email',
    arguments: roles({ recipient: 'additional_recipients', message: 'subject note' }),
  },
];
