key: [store]
columns: { store: text, province: text, manager: text }
from: { files: inbox/stores/*, mode: snapshot }
