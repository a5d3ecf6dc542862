"""The MCP way in. Each tool is a REST route, so both transports share its checks and its access rules."""
