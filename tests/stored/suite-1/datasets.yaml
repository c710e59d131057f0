datasets:
- id: d001
  modality: bulk RNA
  path: d001/expression.h5ad
  n_samples: 24
  input_normalization: raw counts
  private:
    file: e.csv
    sha256: ac9689178471a05f8e0908bf36528c560fa30ee003212861221c44adf42e4d92
- id: d002
  modality: single-cell RNA
  path: d002/expression.h5ad
  n_samples: 24
  input_normalization: raw counts
  private:
    file: c.h5ad
    sha256: ccdb3de2e76517226bf6fd3228cac327567dfdadc074b5eaf38cfa7b95a54144
