# Teaches Argo CD the health of Chandler's kinds. This is a patch; applied, it would replace your settings.
#
#   kubectl patch configmap argocd-cm -n argocd --patch-file argocd-cm.yaml
#
# Each kind has a key of its own. A wildcard works only under the one key resource.customizations,
# and a patch of that would drop whatever else it holds.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.chandler.dev_Account: &health |
    -- The conditions follow kstatus. Argo CD opens no string library for this,
    -- and reports an object that is being deleted without asking it.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end

    local ready = conditions.Ready
    if ready == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Chandler has not seen this spec yet"}
    end

    local message = ready.reason .. ": " .. (ready.message or "")
    if ready.status == "True" then
      return {status = "Healthy", message = message}
    end

    if conditions.Stalled ~= nil and conditions.Stalled.status == "True" then
      -- An annotation makes no new generation, so the sync that brings one would fail on the old status.
      local asked = obj.metadata.annotations or {}
      if status.plan ~= nil and status.plan.id == asked["chandler.dev/approve"] then
        return {status = "Progressing", message = "Plan " .. status.plan.id .. " is approved"}
      end
      local retry = asked["chandler.dev/reconcile"] or ""
      if retry ~= "" and retry ~= status.lastHandledReconcile then
        return {status = "Progressing", message = "Trying again after " .. message}
      end
      -- A held plan too: Suspended would keep the sync running, and so keep out the commit that approves.
      return {status = "Degraded", message = message}
    end

    if ready.reason == "Suspended" then
      return {status = "Suspended", message = message}
    end
    return {status = "Progressing", message = message}
  resource.customizations.health.chandler.dev_Addon: *health
  resource.customizations.health.chandler.dev_Bucket: *health
  resource.customizations.health.chandler.dev_Cache: *health
  resource.customizations.health.chandler.dev_Catalog: *health
  resource.customizations.health.chandler.dev_Database: *health
  resource.customizations.health.chandler.dev_DatabaseUser: *health
  resource.customizations.health.chandler.dev_Identity: *health
  resource.customizations.health.chandler.dev_KafkaCluster: *health
  resource.customizations.health.chandler.dev_KafkaUser: *health
  resource.customizations.health.chandler.dev_Lakehouse: *health
  resource.customizations.health.chandler.dev_LogicalDatabase: *health
  resource.customizations.health.chandler.dev_Preset: *health
  resource.customizations.health.chandler.dev_Queue: *health
  resource.customizations.health.chandler.dev_Recipe: *health
  resource.customizations.health.chandler.dev_Resource: *health
  resource.customizations.health.chandler.dev_Topic: *health
