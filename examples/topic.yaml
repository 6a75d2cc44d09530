# A topic that the namespaces of the billing team may subscribe to.
apiVersion: chandler.dev/v1
kind: Topic
metadata:
  name: orders
spec:
  sharedWith:
    matchLabels: {team: billing}
