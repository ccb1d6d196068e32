const QUOTED_OR_COMMENT = /'[^']*'|--[^\n]*|\/\*(?!!)[^*]{0,4096}\*\//g;

const DESTRUCTIVE_STATEMENTS = [
  /^drop\s+(?:database|schema|table|keyspace|tablespace|owned|user|role)\b/,
  /^truncate\s/,
  /^alter\s+table\s.*\sdrop\s+(?!constraint|index|default|not\s|foreign|primary|key)/s,
  // With no condition, or one that is always true, these reach every row.
  /^(?:delete\s+from|update\s+\S+\s+set)\s(?!.*\bwhere\b(?!\s+(?:true|1|1\s*=\s*1)\s*$))/s,
];

const DESTRUCTIVE_MONGO = /\.(?:dropDatabase|drop|dropAllUsers)\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\})?\s*\)/;

/** Whether SQL, or a MongoDB script, destroys data wholesale. Words inside quotes and comments are data. */
export function destroysData(code: string): boolean {
  const bare = code.replace(QUOTED_OR_COMMENT, (match) => (match.startsWith("'") ? "''" : ' '));
  if (DESTRUCTIVE_MONGO.test(bare.replace(/"[^"]*"/g, '""'))) return true;
  if (/\bdetach\s+delete\b/i.test(bare) && !/\bwhere\b|\{/i.test(bare)) return true;
  return bare
    .toLowerCase()
    .split(/;|\$\$|\n(?=\s{0,40}(?:drop|truncate|delete)\s)/)
    .map((statement) => statement.trim().replace(/^(?:begin|explain\s+analyze|\/\*!\d*)\s+/, ''))
    .some((statement) => DESTRUCTIVE_STATEMENTS.some((pattern) => pattern.test(statement.slice(0, 20_000))));
}
