"""pokermodel.experiments"""
