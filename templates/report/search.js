// Searching by whole words. A text is held as its words between spaces, and so is each search term.
// An underscore or a capital parts words, so Nie_Haisheng and birthPlace are found as a file spells
// them and as prose does. Chinese and Japanese have no spaces, so each character is a word.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+/gu;
const fold = (word) => (/^[ -~]*$/.test(word) ? word : word.normalize("NFD").replace(/[\u0300-\u036f]/g, "")).toLowerCase();
const wordsOf = (text) => (text.match(WORD) ?? []).map(fold);
const parted = (text) => text.replace(/(\p{Ll})(?=\p{Lu})/gu, "$1 ");

function spaced(text) {
  const plain = ` ${wordsOf(text).join(" ")} `;
  return parted(text) === text ? plain : `${plain}| ${wordsOf(parted(text)).join(" ")} `;
}

const spacedText = (output) => (output.spaced ??= spaced(output.text));

// A triple is one phrase, whichever way it is written. What RDF puts around a name is left out.
function searchTerms(query) {
  const plain = query.replace(/[“”„]/g, '"').replace(/"(\^\^\S+|@[\w-]+)/g, '"').replace(/https?:\/\/dbpedia\.org\/\w+\/|\bdb[rop]:/g, "");
  const isTriple = /^<.*,|\||\t/.test(plain);
  const parts = isTriple ? plain.replace(/#\d+(?=\s*>)/g, "").split(/;\s*(?=<)/) : plain.match(/"[^"]*"?|[^\s"]+/g) ?? [];
  return parts.filter((part) => wordsOf(part).length > 0)
    .map((part) => ` ${wordsOf(part).join(" ")}${/\*"?$/.test(part) ? "" : " "}`);
}

// The stretches of a text in which some term is found, in order and apart.
function hitsIn(text, terms) {
  const whole = [...text.matchAll(WORD)].map((found) => [found[0], found.index]);
  const pieces = whole.flatMap(([word, at]) => parted(word).split(" ").map((piece) => [piece, (at += piece.length) - piece.length]));
  const hits = [whole, pieces].flatMap((words) => terms.flatMap((term) => {
    const size = term.trim().split(" ").length;
    return words.flatMap(([, start], n) => {
      const run = words.slice(n, n + size);
      return ` ${run.map(([word]) => fold(word)).join(" ")} `.startsWith(term) ? [[start, run.at(-1)[1] + run.at(-1)[0].length]] : [];
    });
  }));
  const apart = [];
  for (const [start, end] of hits.sort(([a], [b]) => a - b)) {
    if (start <= apart.at(-1)?.[1]) apart.at(-1)[1] = Math.max(end, apart.at(-1)[1]);
    else apart.push([start, end]);
  }
  return apart;
}

// A stretch may run across other marks, so each text node gets its own part of it.
function markStretches(field, hits, attributes) {
  const [walker, nodes] = [document.createTreeWalker(field, NodeFilter.SHOW_TEXT), []];
  while (hits.length && walker.nextNode()) nodes.push(walker.currentNode);
  let offset = 0;
  for (const node of nodes) {
    const [text, parts] = [node.data, []];
    let done = 0;
    for (const [start, end] of hits.map((hit) => hit.map((at) => Math.min(Math.max(at - offset, 0), text.length)))) {
      if (start < end) parts.push(text.slice(done, start), el("mark", attributes, text.slice(start, (done = end))));
    }
    node.replaceWith(...parts, text.slice(done));
    offset += text.length;
  }
}
