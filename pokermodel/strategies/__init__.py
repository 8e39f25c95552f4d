"""pokermodel.strategies"""
