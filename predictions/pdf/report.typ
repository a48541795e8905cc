// The look of every PDF. `document.py` hands in the report, whose blocks are those of `blocks.py`.
#let report = json(bytes(sys.inputs.report))
#let (paper-width, paper-height) = (595.28pt, 841.89pt) // A4
#let width = report.width * 1pt
#let margin = (x: (paper-width - width) / 2, y: (paper-height - report.height * 1pt) / 2)
#let size = report.size * 1pt
#let (teal, red, rule) = (rgb("#0b5d6b"), rgb("#ab1f38"), rgb("#b8c4ca"))
#let gutter = 6pt

// Typst lets a word that is wider than its room run off the page, so such a word may break anywhere.
// Chinese and Japanese break by their own rules.
#let word = regex("[^ \n\p{Han}\p{Hiragana}\p{Katakana}]+")
#let wrapped(words, room, scale: 1) = {
  let is-short(word) = word.len() * scale * size < room // no need to measure it
  if is-short(words) or words.split(" ").all(is-short) { return words }
  context words.replace(word, ((text,)) => {
    if is-short(text) or measure(text).width <= room { text } else { text.clusters().join("\u{200b}") }
  })
}

#let banner(colour, words) = block(
  fill: colour, width: 100%, inset: 0.55em, above: 0.8em, below: 0.6em, sticky: true,
  text(fill: white, weight: "bold", size: 1.33em, wrapped(words, width - 2 * gutter, scale: 1.33)),
)

#let styles = (
  body: words => par(wrapped(words, width)),
  strong: words => par(text(weight: "bold", size: 1.17em, wrapped(words, width, scale: 1.17))),
  heading: words => heading(level: 2, wrapped(words, width, scale: 1.33)),
  title: words => heading(level: 1, wrapped(words, width, scale: 2)),
  next-step: banner.with(teal),
  urgent: banner.with(red),
)

#let labelled(figure) = box(width: figure.width * 1pt, height: figure.height * 1pt, {
  image(bytes(figure.svg), format: "svg", width: 100%, height: 100%, fit: "stretch", alt: figure.caption)
  for label in figure.labels {
    let (x, y) = label.at
    let words = rotate(label.degrees * 1deg, text(size: 8.3pt, fill: rgb(label.colour), label.text))
    place(center + horizon, dx: x * 1pt - 50%, dy: y * 1pt - 50%, words)
  }
})

#let kinds = (
  paragraph: it => styles.at(it.style)(it.text),
  note: it => for line in it.lines {
    set text(dir: if line.right_to_left { rtl } else { ltr })
    block(width: 100%, if line.text.trim() == "" { v(1em) } else { par(wrapped(line.text, width)) })
  },
  table: it => {
    let cells(row) = row.zip(it.shares).map(((words, share)) => wrapped(words, share * width - gutter))
    table(
      columns: it.shares.map(share => share * width),
      ..if it.heads != () { (table.header(..cells(it.heads).map(text.with(weight: "bold"))),) },
      ..it.rows.map(cells).flatten(),
    )
  },
  figures: it => block(breakable: false, grid(
    columns: it.figures.map(_ => 1fr), align: center, row-gutter: 0.5em,
    ..it.figures.map(figure => figure.caption),
    ..it.figures.map(labelled),
  )),
)

#set document(title: report.title, author: "CardioWeb")
// Fixed edges keep the lines evenly spaced, whichever fonts are on them.
#set text(font: report.fonts, fallback: false, size: size, lang: report.language, ligatures: false)
#set text(top-edge: 0.8em, bottom-edge: -0.2em, overhang: false)
#set par(leading: 0.28em, spacing: 0.5em)
#set table(stroke: (x: none, top: none, bottom: 0.3pt + rule), inset: (left: 0pt, right: gutter, y: 0.28em))
#show heading: set text(fill: teal)
#show heading: set block(above: 0.9em, below: 0.35em)
#show heading.where(level: 1): set text(size: 1.43em)
#show heading.where(level: 2): set text(size: 1.11em)
#set page(width: paper-width, height: paper-height, margin: margin, header-ascent: 6pt, header: context {
  if here().page() > 1 {
    grid(columns: (1fr, 30pt), wrapped(report.running_head, width - 30pt), align(end, str(here().page())))
  }
})

#for it in report.blocks { kinds.at(it.kind)(it) }
