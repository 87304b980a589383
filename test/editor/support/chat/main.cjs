const vscode = require('vscode');

exports.activate = () => {
  vscode.chat.createChatParticipant('tests.chat', (_request, _context, response) => response.markdown('Not Forge.'));
  const model = { id: 'mute', name: 'Mute', family: 'mute', version: '1', isDefault: true, isUserSelectable: true };
  vscode.lm.registerLanguageModelChatProvider('mute', {
    provideLanguageModelChatInformation: () => [
      { ...model, capabilities: { toolCalling: true }, maxInputTokens: 8000, maxOutputTokens: 1000 },
    ],
    provideTokenCount: async () => 1,
    provideLanguageModelChatResponse: () => Promise.reject(new Error('@forge must ask no model.')),
  });
};
