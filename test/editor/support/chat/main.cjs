const vscode = require('vscode');

exports.activate = () => {
  let last;
  vscode.chat.createChatParticipant('tests.chat', ({ hooks, tools }, _context, response) => {
    last = { hooks, tools: [...tools.keys()].map((tool) => tool.name ?? tool) };
    response.markdown('Not Forge.');
  });
  const model = { id: 'mute', name: 'Mute', family: 'mute', version: '1', isDefault: true, isUserSelectable: true };
  vscode.lm.registerLanguageModelChatProvider('mute', {
    provideLanguageModelChatInformation: () => [
      { ...model, capabilities: { toolCalling: true }, maxInputTokens: 8000, maxOutputTokens: 1000 },
    ],
    provideTokenCount: async () => 1,
    provideLanguageModelChatResponse: () => Promise.reject(new Error('@forge must ask no model.')),
  });
  return { lastRequest: () => last };
};
