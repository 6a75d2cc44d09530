---
billing_mode: PAY_PER_REQUEST
hash_key: code
attributes:
- {name: code, type: S}
