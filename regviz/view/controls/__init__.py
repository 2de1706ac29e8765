"""The sidebar: the controls, and the read-outs under the panels."""
