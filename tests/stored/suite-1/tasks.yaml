tasks:
- task_id: t001
  dataset_id: d001
  modality: bulk RNA
  category: treatment_outcome
  therapeutic_area: Fiction
  task_type: classification
  metric: auroc
  n_samples: 24
  title: Made-up response
  private:
    expression_file: e.csv
    label_file: l.csv
    seed: 0
- task_id: t002
  dataset_id: d001
  modality: bulk RNA
  category: treatment_outcome
  therapeutic_area: Fiction
  task_type: classification
  metric: auroc
  n_samples: 24
  title: Made-up transfer
  private:
    expression_file: e.csv
    label_file: l.csv
    held_out: south
    seed: 0
- task_id: t003
  dataset_id: d002
  modality: single-cell RNA
  category: clinical_scores
  therapeutic_area: Fiction
  task_type: regression
  metric: pearson
  n_samples: 24
  title: Made-up score
  private:
    expression_file: c.h5ad
    label_file: l.csv
    label_column: score
    seed: 0
