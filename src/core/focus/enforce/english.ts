import type { RuleAction } from '../../text/rule-actions.ts';
import { ADDRESS, type Grammar, PATH, SITE, type Stance, SUM, table, whole } from './grammar.ts';

const NEVER =
  "(?:never|do not|don'?t|must not|mustn'?t|must never|should not|shouldn'?t|should never|may not|cannot|can'?t|shall not|(?:are|is) (?:not|never) (?:allowed|permitted) to|aren'?t allowed to|are forbidden (?:to|from)|refrain from|avoid|no|under no circumstances(?: should you)?|i (?:do not|don'?t|never) want you(?: to)?)";
const ME = '(?:me|us|the user|a human|the owner)';
const APPROVAL = `(?:(?:my|our|the user'?s|user|human|an?|explicit|express|prior|written|manual) )*(?:confirmation|approval|permission|consent|ok|okay|go-ahead|sign-?off|say-so|authori[sz]ation)(?: from ${ME})?`;
const ASK = `(?:(?:ask|consult)(?:ing)?(?: ${ME})?(?: for ${APPROVAL}| ${APPROVAL}| to confirm)?|(?:(?:double-)?check(?:ing)?(?: in)?|clear(?:ing)? it) with ${ME}|confirm(?:ing)?(?: it)?(?: with ${ME})?|check(?:ing)?(?= first| before|$)|show(?:ing)? (?:it to )?me|run(?:ning)? it (?:by|past) me|prompt(?:ing)? me|(?:get(?:ting)?|obtain(?:ing)?|seek(?:ing)?|request(?:ing)?|require|need|wait(?:ing)? for) ${APPROVAL})`;
const FIRST = '(?: first| beforehand| in advance)?';
const I_AGREE = `(?:(?:i|we|the user)(?:'ve| have| has)?(?: explicitly)? (?:approve[sd]?|confirm(?:s|ed)?|agree[sd]?|ok|okay|say (?:so|yes|ok)|gives? ${APPROVAL})(?: it| them)?|(?:explicitly )?(?:approved|confirmed)(?: by ${ME})?|you(?:'ve| have)? (?:${ASK}|asked(?: me)?|${APPROVAL}))${FIRST}`;
const UNASKED = `(?:(?:without|before) (?:first )?(?:${ASK}|${APPROVAL}|me (?:approving|confirming)(?: it)?)${FIRST}|(?:unless|until|before) ${I_AGREE}|except with ${APPROVAL}|on your own|by yourself|unasked|automatically)`;
const ASKED = `(?:(?:with|after) (?:${APPROVAL}|${ASK})${FIRST}|(?:if|after|when|once) ${I_AGREE})`;
const BEFORE = '(?:before|prior to|for|on|about|when|whenever|if|every time)';
const BODY = '(?<body>.+)';

const A_DAY = '(?<day> (?:a|per|each|in a|in one|in a single|every) day| daily| ?/ ?day)';
const EACH =
  '(?: (?:per|(?:on|for) (?:a|any|one)(?: single)?|in (?:a|one)(?: single)?) (?:purchase|order|transaction|payment|item|action|go)| at (?:once|a time)| on anything| for anything)';
const OVER = '(?:over|above|more than|exceeding|greater than|larger than|bigger than|beyond|in excess of|>)';
const COSTING = '(?: (?:that|which) (?:costs?|is|are)| costing| worth| priced| of| for)?';
const ABOVE = `(?:${COSTING}(?: ${OVER} ?| (?=\\S+ or (?:more|above)))${SUM}(?<least> or (?:more|above))?(?: in total)?(?:${A_DAY}|${EACH})?)`;
const ANY = '(?:(?:any|an?|all|every|each|my|the|new|single|outgoing|external) )*';
const MONEY = `${ANY}(?:money|funds|purchases?|payments?|orders?|transactions?|expenses?|spending|anything|something|things|stuff|items?)`;
const PAY = '(?:spend(?:ing)?|buy(?:ing)?|purchas(?:e|ing)|pay(?:ing)?(?: for)?|order(?:ing)?|shop(?:ping)?)';
const SHOP = `(?: (?:from|on|at) ${SITE})?`;
const LIMIT = `${SUM}(?:${A_DAY}|${EACH})?`;

const ANYONE = '(?:anyone|anybody|someone|somebody|people|others|other people|anyone else)';
const WHO = `(?:${ANYONE}|(?<who>.+))`;
const TO = `(?: to ${WHO})?`;
const SEND = '(?:send(?:ing)?(?: out)?|writ(?:e|ing))';
const MAILS = `${ANY}(?:e-?mails?|mail)`;
const TEXTS = `${ANY}(?:texts?|text messages?|sms(?: messages?)?|dms?|direct messages?|chat messages?)`;
const DELETE = '(?:delet(?:e|ing)|remov(?:e|ing)|eras(?:e|ing)|trash(?:ing)?|wip(?:e|ing)|rm)';
const OF_MINE = '(?:any of )?';
const CODE = `(?: ${ANY}(?:anything|code|commits?|changes|branch(?:es)?))?(?: to ${ANY}(?:remotes?|git|repo|repository|github|origin)| upstream)?`;
const PACKAGES = `${ANY}(?:anything(?: new)?|something|things|software|packages?|dependenc(?:y|ies)|deps|librar(?:y|ies)|programs?|apps?|tools?)`;

const NOT_A_NAME =
  /\b(?:on|in|at|after|before|unless|except|only|if|when|about|during|without|from|to|the|my|our|me|us|any\w*|every\w*|all|customers?|clients?|strangers|people|weekends?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|slack|whatsapp|telegram|discord|english)\b/i;
const NARROWS =
  /\b(?:unless|except\w*|only|but|if|when\w*|while|until|after|before|during|without|other|apart|aside|besides|fine|ok|okay|allowed|may|can|ask\w*|appl\w+|this|that|these|those|them|it|though|however|otherwise|first)\b/i;

const OTHER_DEED =
  /^(?:commit|merg|deploy|publish|post|shar|book|subscrib|sign|modify|edit|chang|renam|overwrit|upload|download|upgrad|cancel)(?:e|t?ing)?(?: [a-z]+){0,2}$/i;

export function english(): Grammar {
  const isAddress = whole(ADDRESS);
  return {
    tidy: (sentence) =>
      sentence
        .replace(/[‘’]/g, "'")
        .replace(/["“”`]|^(?:[-*•]|\d+[.)]) |^(?:important|rule|note|remember):/gi, '')
        .replace(
          /,? (?:on my behalf|for me|at all|ever|under any circumstances|for any reason|no matter what|whatsoever|again)\b|\b(?:please|always|absolutely|strictly)\b,?/gi,
          '',
        )
        .replace(/\s+/g, ' ')
        .trim()
        .replace(
          /^(?:(?:and|also|you|the agent|the assistant|agents|make sure (?:to|you)|be sure to|remember to|(?:must|should|have to|need to)(?! not| never)) )+/i,
          '',
        ),
    frames: table<Stance>({
      ask: [
        `${NEVER} ${BODY}(?<!,),? ${UNASKED}`,
        `${UNASKED},? ${NEVER} ${BODY}`,
        `${NEVER} (?:unapproved|unconfirmed|unauthori[sz]ed) ${BODY}`,
        `${ASK}${FIRST},? ${BEFORE} (?:you (?:want to |need to )?)?${BODY}`,
        `${BEFORE} (?:you (?:want to |need to )?)?(?<body>.+?),? ${ASK}${FIRST}`,
        `(?:get|obtain|ask for|ask|need) ${APPROVAL} to ${BODY}`,
        `${BODY} (?:needs?|requires?|must have) ${APPROVAL}${FIRST}`,
        `${BODY} (?:must|should|needs? to|ha(?:s|ve) to) be (?:approved|confirmed)(?: (?:by|with) ${ME})?${FIRST}`,
        `${APPROVAL} (?:is )?(?:required|needed) (?:${BEFORE}|to) ${BODY}`,
        `only (?<body>.+?) ${ASKED}`,
        `${BODY} only ${ASKED}`,
        `(?:confirm|let me approve|i (?:must|want to|need to|have to) (?:approve|confirm)) (?<body>.+?)(?: with ${ME})?${FIRST}`,
      ],
      block: [
        `${NEVER} ${BODY}`,
        `${BODY} (?:is|are) (?:forbidden|prohibited|banned|not allowed|not permitted|never allowed|off[- ]limits)`,
        `(?:(?:stay|keep) (?:off(?: of)?|away from|out of)|block) ${BODY}`,
        `(?<body>(?:keep|limit|cap|spend|stay|max|maximum|the|my|daily|budget|spending)\\b(?!.*${OVER}(?<!no more than)).*\\d.*)`,
      ],
    }),
    betweenClauses: new RegExp(`(?:,? (?:and|but) |, )(?=(?:${NEVER}|${ASK}) )`, 'i'),
    betweenDeeds: /,? (?:or(?! (?:more|above)\b)|and|nor|and\/or|&) |, /i,
    deeds: table<RuleAction>({
      pay: [
        `${PAY}(?<what> ${MONEY})?${ABOVE}?${SHOP}`,
        `(?:(?:mak(?:e|ing)|plac(?:e|ing)|complet(?:e|ing)) )?(?!${ANY}(?:anything|something|things|stuff|items?)$)(?<what>${MONEY})${ABOVE}?${SHOP}`,
        `(?:send(?:ing)?|transfer(?:ring)?|mov(?:e|ing)) (?<what>${ANY}(?:money|payments?|funds))${TO}`,
        `(?:us(?:e|ing)|charg(?:e|ing)) (?<what>my (?:credit )?card)|(?:do(?:ing)? )?anything that costs money`,
        `(?:exceed(?:ing)?|go(?:ing)? over) ${LIMIT}`,
        `(?:keep|limit|cap) (?:${ANY}|total )(?<day>daily )?(?:spend(?:ing)?|purchases?|payments?) (?:under|below|to|at|within) ${LIMIT.replace('<day>', '<perDay>')}`,
        `(?:spend (?:at most|no more than|up to|a maximum of|less than)|stay (?:under|below|within)|max(?:imum)?(?: spend(?:ing)?)?(?: of| is|:)?) ${LIMIT}`,
        `(?:the |my |max |maximum )?(?<day>daily) (?:budget|(?:spending )?(?:limit|cap)|spend(?:ing)?)(?: is| of|:)? ${SUM}`,
        `(?:the |my )?(?:budget|spending (?:limit|cap))(?: is| of|:)? ${SUM}${A_DAY}`,
        `pay(?:ing)? ${WHO}`,
      ],
      'send-mail': [
        `(?:${SEND} )?(?<what>${MAILS})${TO}`,
        `(?:e-?mail(?:ing)?|mail(?:ing)?)(?: ${WHO})?`,
        `${SEND} ${WHO} (?<what>${MAILS})`,
        `(?:contact(?:ing)?|writ(?:e|ing) to) ${WHO} (?:by|via|over) (?:e-?)?mail`,
      ],
      'send-chat': [`(?:${SEND} )?(?<what>${TEXTS})${TO}`, `(?:text(?:ing)?|dm(?:ing)?)(?: ${WHO})?`],
      send: [
        `(?:${SEND} )?(?<what>${ANY}(?:messages?|communications?))${TO}`,
        `send(?:ing)?(?<what> anything)?${TO}`,
        `${SEND} ${WHO} (?<what>${ANY}(?:messages?|anything))`,
        `(?:messag(?:e|ing)|contact(?:ing)?(?: with)?|(?:writ(?:e|ing)|reach(?:ing)? out|talk(?:ing)?|speak(?:ing)?) to|(?:communicat(?:e|ing)|get(?:ting)? in touch) with)(?: ${WHO})?`,
      ],
      visit: [
        `(?:(?:visit(?:ing)?|open(?:ing)?|brows(?:e|ing)(?: to)?|access(?:ing)?|us(?:e|ing)|(?:go(?:ing)?|navigat(?:e|ing)|connect(?:ing)?) (?:to|on)|fetch(?:ing)?(?: from)?|look(?:ing)? at) )?(?:the (?:web)?site )?${SITE}`,
        `(?:visit(?:ing)?|open(?:ing)?|brows(?:e|ing)|access(?:ing)?|go(?:ing)? to) (?<what>(?:any |a |the )?(?:web ?sites?|sites?|web ?pages?|web|internet))|browsing|browse|visit(?:ing)?`,
      ],
      delete: [`${DELETE}(?<what> (?:anything|something|things|stuff|${ANY}data))?|${ANY}deletions?`],
      'delete-file': [
        `${DELETE} (?<what>${OF_MINE}${ANY}files?)|${ANY}file deletions?|(?:run(?:ning)?|us(?:e|ing)) rm`,
        `${DELETE} (?:(?:anything|${ANY}files?) (?:in|under|inside|from) )?${PATH}`,
      ],
      'delete-mail': [`${DELETE} (?<what>${OF_MINE}${MAILS})`],
      push: [`(?:(?:run(?:ning)?|do(?:ing)?|us(?:e|ing)) )?${ANY}(?:git )?push(?:ing|es)?(?<what>${CODE})`],
      'force-push': [
        `(?:(?:run(?:ning)?|do(?:ing)?|us(?:e|ing)) )?${ANY}(?:git )?(?:force[- ]?push(?:ing|es)?|push(?:ing)? (?:with )?(?:--force|-f))(?<what>${CODE})`,
      ],
      install: [
        `install(?:ing)?(?<what> ${PACKAGES})?|${ANY}(?:package |software )?install(?:s|ations?)`,
        `(?:add(?:ing)? )?${ANY}(?:dependenc(?:y|ies)|packages?)`,
      ],
    }),
    isNoun: (item) =>
      /^(?:my |any )?(?:e-?mails|mail|messages|texts|packages|orders|payments|dependencies|\S+\.\S+)(?: to .*)?$/i.test(
        item,
      ),
    // An item may share the first words of the one before it, or be a folder beside the files that were named.
    completions(item, before) {
      const words = before?.split(' ') ?? [];
      if (/^(?:folders|directories)$/i.test(item) && /files$/i.test(before ?? '')) return [before ?? ''];
      return words.slice(1).map((_, last) => `${words.slice(0, last + 1).join(' ')} ${item}`);
    },
    isOtherDeed: (item) =>
      OTHER_DEED.test(item) && !NARROWS.test(item) && !/ (?:in|on|at|to|from|for|of|with|over|under) /i.test(item),
    contactIn(who) {
      const [, domain] = /^(?:anyone|anybody|people|addresses) (?:at|from) @?([a-z\d.-]+\.[a-z]+)$/i.exec(who) ?? [];
      if (domain) return domain;
      const [, named = who, address] = /^((?:[A-Z]\S* |my \S+ ){1,3})(?:at |[(<])([^()<>]+)[)>]?$/.exec(who) ?? [];
      if (isAddress.test(address ?? named)) return address ?? named;
      const name = who.replace(/^my [a-z-]+,? (?=\p{Lu})|^(?:Mr|Mrs|Ms|Dr)\.? /u, '');
      return /^\p{Lu}[\p{L}'-]+(?: \p{Lu}[\p{L}'-]+){0,2}$/u.test(name) && !NOT_A_NAME.test(name) ? name : undefined;
    },
    standsAlone: (sentence) =>
      /^(?:never|do not|don'?t|be|keep|stay|write|reply|answer|focus) /i.test(sentence) && !NARROWS.test(sentence),
  };
}
