draws: 50
runs: 2
datasets:
  tiny: {rows: [[0, 1], [1, 0], [1, 1]], labels: [1, -1, 1]}
select: [tiny]
certificates:
  - {file: answers.csv, name: new, label: label, predicted: new, require: {error: 0.2}}
  - {file: answers.csv, name: old, label: label, predicted: old}
